//! Date numbers, which count days from the year 0, and the calendar dates that they stand for.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, date};

use crate::error::{Result, err};
use crate::runtime::Context;

pub const SECONDS_PER_DAY: f64 = 86_400.0;
pub const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const DAY_NAMES: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// The Gregorian calendar repeats after this many years and days, which lets dates go beyond the
/// range of `jiff`.
const CYCLE_YEARS: f64 = 400.0;
const CYCLE_DAYS: f64 = 146_097.0;
/// The date whose number is 1.
const FIRST_DAY: Date = date(0, 1, 1);

/// Year, month, day, hour, minute and second.
pub type DateVector = [f64; 6];

/// The first day of a month, shifted into the first 400-year cycle, and the number of cycles
/// shifted.
fn month_start(year: f64, month: f64) -> Option<(Date, f64)> {
    let year = year + ((month - 1.0) / 12.0).floor();
    let month = (month - 1.0).rem_euclid(12.0) + 1.0;
    let start = Date::new(year.rem_euclid(CYCLE_YEARS) as i16, month as i8, 1)
        .ok()
        .filter(|_| year.is_finite())?;
    Some((start, year.div_euclid(CYCLE_YEARS)))
}

pub fn days_in_month(year: f64, month: f64) -> f64 {
    month_start(year, month).map_or(f64::NAN, |(start, _)| start.days_in_month().into())
}

pub fn is_leap_year(year: f64) -> bool {
    days_in_month(year, 2.0) == 29.0
}

/// The date number of a day. Any part may be fractional, and a month or day may run past its end.
pub fn day_number(year: f64, month: f64, day: f64) -> f64 {
    let month = if month < 1.0 { 1.0 } else { month };
    let Some((start, cycles)) = month_start(year.floor(), month.floor()) else { return f64::NAN };
    let whole =
        start.duration_since(FIRST_DAY).as_secs_f64() / SECONDS_PER_DAY + cycles * CYCLE_DAYS;
    let year_days = 365.0 + f64::from(u8::from(is_leap_year(year.floor())));
    whole
        + day
        + month.fract() * f64::from(start.days_in_month())
        + (year - year.floor()) * year_days
}

pub fn date_number([year, month, day, hour, minute, second]: DateVector) -> f64 {
    day_number(year, month, day) + (hour + (minute + second / 60.0) / 60.0) / 24.0
}

/// The seconds since the start of day 0.
pub fn seconds([year, month, day, hour, minute, second]: DateVector) -> f64 {
    day_number(year, month, day) * SECONDS_PER_DAY + hour * 3600.0 + minute * 60.0 + second
}

/// Seconds are rounded to the resolution of a date number, so that whole seconds survive a round
/// trip.
pub fn date_vector(number: f64) -> DateVector {
    if !number.is_finite() {
        return [f64::NAN; 6];
    }
    let ticks = (-(number.abs().max(1.0) * f64::EPSILON * SECONDS_PER_DAY).log2()).floor().exp2();
    let seconds = ((number - number.floor()) * SECONDS_PER_DAY * ticks).round() / ticks;
    let days = number.floor() - 1.0 + seconds.div_euclid(SECONDS_PER_DAY);
    let seconds = seconds % SECONDS_PER_DAY;
    let day = FIRST_DAY
        .saturating_add(SignedDuration::from_hours(24 * days.rem_euclid(CYCLE_DAYS) as i64));
    let year = f64::from(day.year()) + days.div_euclid(CYCLE_DAYS) * CYCLE_YEARS;
    [
        year,
        day.month().into(),
        day.day().into(),
        (seconds / 3600.0).floor(),
        (seconds % 3600.0 / 60.0).floor(),
        seconds % 60.0,
    ]
}

/// The day of the week, from 0 for Sunday.
pub fn weekday(number: f64) -> f64 {
    (number.floor() + 5.0).rem_euclid(7.0)
}

pub fn from_date_time(time: DateTime) -> DateVector {
    let second = f64::from(time.second()) + f64::from(time.subsec_nanosecond() / 1000) / 1e6;
    [
        time.year().into(),
        time.month().into(),
        time.day().into(),
        time.hour().into(),
        time.minute().into(),
        second,
    ]
}

pub fn to_date_time(vector: DateVector) -> Result<DateTime> {
    let elapsed = SignedDuration::try_from_secs_f64(seconds(vector) - SECONDS_PER_DAY).ok();
    elapsed
        .and_then(|elapsed| FIRST_DAY.at(0, 0, 0, 0).checked_add(elapsed).ok())
        .ok_or_else(|| err!("the date is out of range"))
}

/// The present moment in the zone that the script sees.
pub fn zoned_now(cx: &mut Context) -> jiff::ZonedDateTime {
    jiff::Timestamp::now().to_zoned_datetime(cx.session().environment.time_zone())
}

/// The local date and time.
pub fn now(cx: &mut Context) -> DateVector {
    from_date_time(zoned_now(cx).datetime())
}

pub fn this_year() -> f64 {
    jiff::ZonedDateTime::now().year().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_their_numbers_agree() {
        assert_eq!(day_number(1970.0, 1.0, 1.0), 719_529.0);
        for day in (-200_000..5_000_000).step_by(997) {
            let number = f64::from(day) + 0.25;
            assert_eq!(date_number(date_vector(number)), number);
        }
    }
}
