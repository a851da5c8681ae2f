//! Times as structs with the fields of C's `struct tm`.

use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::civil;
use crate::runtime::prelude::*;

const NUMERIC_FIELDS: [&str; 11] =
    ["usec", "sec", "min", "hour", "mday", "mon", "year", "wday", "yday", "isdst", "gmtoff"];
const BASE_YEAR: f64 = 1900.0;

builtins!(
    /// `tm = gmtime (seconds)`, `tm = localtime (seconds)`
    ///
    /// The time that many seconds after the start of 1970, in UTC or in the local zone, as a
    /// struct. Its `year` counts from 1900, and `mon`, `wday` and `yday` from 0.
    ///
    /// >> tm = gmtime (86400); disp (tm.mday)
    /// 2
    #[names("gmtime", "localtime")]
    fn gmtime(cx: &mut Context, seconds: f64) -> Result<Struct> {
        let is_local = cx.name == "localtime";
        let zone = if is_local { cx.session().environment.time_zone() } else { TimeZone::UTC };
        let mut tm = to_struct(&at(seconds, zone)?);
        if !is_local {
            tm.set("zone", "GMT".into());
        }
        Ok(tm)
    }

    /// `seconds = mktime (tm)`
    ///
    /// The seconds from the start of 1970 to the local time in a struct such as `localtime` gives.
    /// Its `isdst` says whether that is summer time; a negative one leaves it to the date.
    ///
    /// >> disp (mktime (localtime (1000)))
    /// 1000
    fn mktime(cx: &mut Context, tm: &Value) -> Result<f64> {
        let tm = time_struct("mktime", tm)?;
        let zone = cx.session().environment.time_zone();
        let mut time = in_zone(tm, zone.clone())?;
        let summer = field(tm, "isdst")?;
        if summer >= 0.0
            && let Some(offset) = nearest_offset(&zone, time.timestamp(), summer > 0.0)
        {
            time = in_zone(tm, TimeZone::fixed(offset))?;
        }
        Ok(time.timestamp().as_second() as f64 + field(tm, "usec")? / 1e6)
    }

    /// `s = strftime (template, tm)`
    ///
    /// A time struct as text, with the conversions of C's `strftime`, such as `%Y`, `%m`, `%d`,
    /// `%H`, `%M` and `%S`.
    ///
    /// >> disp (strftime ('%Y-%m-%d', gmtime (0)))
    /// 1970-01-01
    fn strftime(template: String, tm: &Value) -> Result<String> {
        let tm = time_struct("strftime", tm)?;
        let offset = Offset::from_seconds(field(tm, "gmtoff")? as i32)
            .map_err(|error| err!("strftime: {error}"))?;
        let zone = tm.get("zone").and_then(Value::as_str).unwrap_or_default().replace('%', "%%");
        // `%Z` comes from the struct's own field, and the locale modifiers `%E` and `%O` have no
        // effect.
        let pieces: Vec<_> = template
            .split("%%")
            .map(|piece| piece.replace("%Z", &zone).replace("%E", "%").replace("%O", "%"))
            .collect();
        write(&in_zone(tm, TimeZone::fixed(offset))?, &pieces.join("%%"))
    }

    /// `[tm, next] = strptime (text, template)`
    ///
    /// Reads a time struct from `text`, with the conversions of `strftime`. `next` is the position
    /// of the first character that was not read, or 0 if the text does not fit.
    ///
    /// >> tm = strptime ('09:30', '%H:%M'); disp (tm.min)
    /// 30
    fn strptime(cx: &mut Context, text: &[u8], template: String) -> Result<(Struct, usize)> {
        let mut tm = Struct::scalar(NUMERIC_FIELDS.map(|name| (name, Value::Num(0.0))));
        tm.set("zone", "".into());
        let Some((parsed, length)) = parse(text, &template) else {
            return Ok((tm, 0));
        };
        let zone = cx.session().environment.time_zone();
        if let Ok(time) = parsed.to_datetime().and_then(|time| time.to_zoned_datetime(zone)) {
            return Ok((to_struct(&time), length + 1));
        }
        let month = parsed.month().map(|month| month - 1);
        let parts = [
            ("sec", parsed.second()),
            ("min", parsed.minute()),
            ("hour", parsed.hour()),
            ("mday", parsed.day()),
            ("mon", month),
        ];
        parts.into_iter().for_each(|(name, part)| tm.set(name, part.map_or(0.0, f64::from).into()));
        tm.set("year", parsed.year().map_or(0.0, |year| f64::from(year) - BASE_YEAR).into());
        Ok((tm, length + 1))
    }

    /// `s = asctime (tm)`
    ///
    /// A time struct as one line of text.
    ///
    /// >> printf ('%s', asctime (gmtime (0)))
    /// Thu Jan 01 00:00:00 1970
    fn asctime(tm: &Value) -> Result<String> {
        strftime("%a %b %d %H:%M:%S %Y\n".into(), tm)
    }

    /// `s = ctime (seconds)`
    ///
    /// The local time that many seconds after the start of 1970, as one line of text.
    ///
    /// >> disp (numel (ctime (time)))
    /// 25
    fn ctime(cx: &mut Context, seconds: f64) -> Result<String> {
        asctime(&to_struct(&at(seconds, cx.session().environment.time_zone())?).into())
    }
);

/// The zone's offset in summer time, or in standard time, as it is at or near an instant.
fn nearest_offset(zone: &TimeZone, instant: Timestamp, is_summer: bool) -> Option<Offset> {
    const DAYS_AWAY: [i64; 9] = [0, 1, -1, 60, -60, 120, -120, 180, -180];
    DAYS_AWAY.into_iter().find_map(|days| {
        let near = instant.checked_add(SignedDuration::from_hours(24 * days)).ok()?;
        let info = zone.to_offset_info(near);
        (info.dst().is_dst() == is_summer).then(|| info.offset())
    })
}

/// Reads the start of `text`. As in C, a month or a weekday may have its full or its short name.
fn parse(text: &[u8], template: &str) -> Option<(BrokenDownTime, usize)> {
    const SPELLED_OUT: [(&str, &str); 9] = [
        ("%E", "%"),
        ("%O", "%"),
        ("%c", "%a %b %e %H:%M:%S %Y"),
        ("%x", "%m/%d/%y"),
        ("%X", "%H:%M:%S"),
        ("%r", "%I:%M:%S %p"),
        ("%h", "%b"),
        ("%B", "%b"),
        ("%A", "%a"),
    ];
    [("%A", "%B"), ("%a", "%B"), ("%A", "%b"), ("%a", "%b")].into_iter().find_map(|(day, month)| {
        let edits = SPELLED_OUT.into_iter().chain([("%a", day), ("%b", month)]);
        let edit = |piece: &str| {
            edits.clone().fold(piece.to_owned(), |piece, (old, new)| piece.replace(old, new))
        };
        let pieces: Vec<_> = template.split("%%").map(edit).collect();
        BrokenDownTime::parse_prefix(pieces.join("%%"), text).ok()
    })
}

fn at(seconds: f64, zone: TimeZone) -> Result<ZonedDateTime> {
    let instant = SignedDuration::try_from_secs_f64(seconds).and_then(Timestamp::from_duration);
    Ok(instant.map_err(|_| err!("the time is out of range"))?.to_zoned_datetime(zone))
}

fn to_struct(time: &ZonedDateTime) -> Struct {
    let [year, month, day, hour, minute, second] = civil::from_date_time(time.datetime());
    let info = time.time_zone().to_offset_info(time.timestamp());
    let numbers = [
        (f64::from(time.subsec_nanosecond()) / 1000.0).round().min(999_999.0),
        second.floor(),
        minute,
        hour,
        day,
        month - 1.0,
        year - BASE_YEAR,
        time.weekday().to_sunday_zero_offset().into(),
        (time.day_of_year() - 1).into(),
        info.dst().is_dst().to_f64(),
        time.offset().seconds().into(),
    ];
    let mut tm = Struct::scalar(NUMERIC_FIELDS.into_iter().zip(numbers.map(Value::Num)));
    tm.set("zone", info.abbreviation().into());
    tm
}

fn time_struct<'a>(function: &str, tm: &'a Value) -> Result<&'a Struct> {
    tm.as_struct().ok_or_else(|| err!("{function}: TM_STRUCT must be a structure"))
}

/// A field that is missing or empty counts as 0.
fn field(tm: &Struct, name: &str) -> Result<f64> {
    tm.get(name).filter(|value| !value.is_empty()).map_or(Ok(0.0), Value::to_f64)
}

fn in_zone(tm: &Struct, zone: TimeZone) -> Result<ZonedDateTime> {
    let [year, month, day, hour, minute, second] =
        ["year", "mon", "mday", "hour", "min", "sec"].map(|name| field(tm, name));
    let months = 12.0 * (year? + BASE_YEAR) + month?;
    let time = civil::to_date_time([
        months.div_euclid(12.0),
        months.rem_euclid(12.0) + 1.0,
        day?,
        hour?,
        minute?,
        second?,
    ])?;
    time.to_zoned_datetime(zone).map_err(|_| err!("the date is out of range"))
}

fn write(time: &ZonedDateTime, template: &str) -> Result<String> {
    let config = Config::new().custom(PosixCustom::new()).lenient(true);
    BrokenDownTime::from(time)
        .to_string_with_config(&config, template)
        .map_err(|error| err!("strftime: {error}"))
}
