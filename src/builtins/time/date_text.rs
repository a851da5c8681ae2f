//! Dates as text, by templates such as `yyyy-mm-dd HH:MM`.

use super::civil::{self, DAY_NAMES, DateVector, MONTH_NAMES};

/// The templates that `datestr` knows by number.
#[rustfmt::skip]
pub const NUMBERED: [&str; 32] = [
    "dd-mmm-yyyy HH:MM:SS", "dd-mmm-yyyy", "mm/dd/yy", "mmm", "m", "mm", "mm/dd", "dd", "ddd", "d",
    "yyyy", "yy", "mmmyy", "HH:MM:SS", "HH:MM:SS PM", "HH:MM", "HH:MM PM", "QQ-YY", "QQ", "dd/mm",
    "dd/mm/yy", "mmm.dd,yyyy HH:MM:SS", "mmm.dd,yyyy", "mm/dd/yyyy", "dd/mm/yyyy", "yy/mm/dd",
    "yyyy/mm/dd", "QQ-YYYY", "mmmyyyy", "yyyy-mm-dd", "yyyymmddTHHMMSS", "yyyy-mm-dd HH:MM:SS",
];

/// The dates and times that are read without a template, alone or one after the other.
#[rustfmt::skip]
const USUAL_DATES: [&str; 17] = [
    "dd-mmm-yyyy", "mm/dd/yy", "mm/dd/yyyy", "mm/dd", "yyyy-mm-dd", "yyyy/mm/dd", "mmm.dd,yyyy",
    "mmm dd,yyyy", "mmm-dd-yyyy", "mmm dd yyyy", "dd mmm yyyy", "dd.mmm.yyyy", "mmm.dd.yyyy",
    "mmmyy", "mmmyyyy", "yyyy-mm", "yyyy",
];
const USUAL_TIMES: [&str; 6] =
    ["HH:MM:SS", "HH:MM", "HH:MM:SS PM", "HH:MM PM", "HH:MM:SS.FFF", "HH:MM:SS.FFF PM"];
const ISO_FORMS: [&str; 4] =
    ["yyyymmddTHHMMSS", "yyyy-mm-ddTHH:MM:SS", "yyyy-mm-ddTHH:MM:SSZ", "yyyy-mm-ddTHH:MM:SS.FFFZ"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Year,
    ShortYear,
    Quarter,
    Month,
    /// With at most this many letters.
    MonthName(usize),
    Day,
    DayName(usize),
    Hour,
    Minute,
    Second,
    Millisecond,
    Meridiem,
    Literal(char),
}

/// Each spelling must come before any shorter spelling that is its prefix.
#[rustfmt::skip]
const SPELLINGS: [(&str, Part); 23] = [
    ("yyyy", Part::Year), ("YYYY", Part::Year), ("yy", Part::ShortYear), ("YY", Part::ShortYear),
    ("QQ", Part::Quarter), ("mmmm", Part::MonthName(usize::MAX)), ("mmm", Part::MonthName(3)),
    ("mm", Part::Month), ("m", Part::MonthName(1)), ("dddd", Part::DayName(usize::MAX)),
    ("DDDD", Part::DayName(usize::MAX)), ("ddd", Part::DayName(3)), ("DDD", Part::DayName(3)),
    ("dd", Part::Day), ("DD", Part::Day), ("d", Part::DayName(1)), ("HH", Part::Hour),
    ("MM", Part::Minute), ("SS", Part::Second), ("ss", Part::Second), ("FFF", Part::Millisecond),
    ("AM", Part::Meridiem), ("PM", Part::Meridiem),
];

fn parts(mut template: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    while let Some(first) = template.chars().next() {
        let known = SPELLINGS.iter().find(|(spelling, _)| template.starts_with(spelling));
        let (length, part) = known
            .map_or((first.len_utf8(), Part::Literal(first)), |(spelling, part)| {
                (spelling.len(), *part)
            });
        parts.push(part);
        template = &template[length..];
    }
    parts
}

/// `date` must be valid, as the results of [`civil::date_vector`] are.
pub fn write(date: DateVector, template: &str) -> String {
    let [year, month, day, hour, minute, second] = date;
    let milliseconds = (second * 1000.0).round().min(59_999.0);
    let parts = parts(template);
    let name = |name: &str, letters: usize| name[..letters.min(name.len())].to_owned();
    let text = |part: &Part| match *part {
        Part::Year => format!("{year:04}"),
        Part::ShortYear => format!("{:02}", year.rem_euclid(100.0)),
        Part::Quarter => format!("Q{}", (month / 3.0).ceil()),
        Part::Month => format!("{month:02}"),
        Part::MonthName(letters) => name(MONTH_NAMES[month as usize - 1], letters),
        Part::Day => format!("{day:02}"),
        Part::DayName(letters) => {
            name(DAY_NAMES[civil::weekday(civil::day_number(year, month, day)) as usize], letters)
        }
        Part::Hour if parts.contains(&Part::Meridiem) => {
            format!("{:2}", (hour + 11.0) % 12.0 + 1.0)
        }
        Part::Hour => format!("{hour:02}"),
        Part::Minute => format!("{minute:02}"),
        Part::Second => format!("{:02}", (milliseconds / 1000.0).floor()),
        Part::Millisecond => format!("{:03}", milliseconds % 1000.0),
        Part::Meridiem => if hour < 12.0 { "AM" } else { "PM" }.into(),
        Part::Literal(character) => character.into(),
    };
    parts.iter().map(text).collect()
}

/// Reads dates by one template, or by any of the usual ones.
pub struct Reader {
    templates: Vec<Vec<Part>>,
    /// Whether the caller gave the template, in which case trailing text is allowed.
    is_given: bool,
    this_year: f64,
    /// A year of two digits lies in the century that starts here.
    pivot: f64,
}

impl Reader {
    pub fn new(template: Option<&str>, pivot: Option<f64>) -> Self {
        let templates = template.map_or_else(
            || {
                let both = USUAL_DATES
                    .iter()
                    .flat_map(|date| USUAL_TIMES.map(|time| format!("{date} {time}")));

                USUAL_DATES
                    .into_iter()
                    .chain(USUAL_TIMES)
                    .chain(ISO_FORMS)
                    .map(parts)
                    .chain(both.map(|both| parts(&both)))
                    .collect()
            },
            |template| vec![parts(template)],
        );
        let this_year = civil::this_year();
        Self {
            templates,
            is_given: template.is_some(),
            this_year,
            pivot: pivot.unwrap_or(this_year - 50.0),
        }
    }

    pub fn read(&self, text: &str) -> Option<DateVector> {
        self.templates.iter().find_map(|parts| self.read_by(parts, text.trim()))
    }

    fn read_by(&self, parts: &[Part], mut text: &str) -> Option<DateVector> {
        let [mut year, mut month, mut day, mut hour, mut minute, mut second] =
            [self.this_year, 1.0, 1.0, 0.0, 0.0, 0.0];
        let text = &mut text;
        for part in parts {
            *text = text.trim_start();
            match *part {
                Part::Year => year = number(text, 4, 0..=9999)?,
                Part::ShortYear => {
                    year = self.pivot + (number(text, 2, 0..=99)? - self.pivot).rem_euclid(100.0)
                }
                Part::Quarter => month = 3.0 * name(text, &["Q1", "Q2", "Q3", "Q4"])? + 1.0,
                Part::Month => month = number(text, 2, 1..=12)?,
                Part::MonthName(_) => month = name(text, &MONTH_NAMES)? + 1.0,
                Part::Day => day = number(text, 2, 1..=31)?,
                Part::DayName(_) => name(text, &DAY_NAMES).map(drop)?,
                Part::Hour => hour = number(text, 2, 0..=23)?,
                Part::Minute => minute = number(text, 2, 0..=59)?,
                Part::Second => second = number(text, 2, 0..=60)?,
                Part::Millisecond => {
                    let length = text.len();
                    second += number(text, 3, 0..=999)? / 10f64.powi((length - text.len()) as i32);
                }
                Part::Meridiem => hour = hour % 12.0 + 12.0 * name(text, &["AM", "PM"])?,
                Part::Literal(character) if character.is_whitespace() => {}
                Part::Literal(character) => *text = text.strip_prefix(character)?,
            }
        }
        if day > civil::days_in_month(year, month) {
            [year, month, day, ..] = civil::date_vector(civil::day_number(year, month, day));
        }
        (self.is_given || text.is_empty()).then_some([year, month, day, hour, minute, second])
    }
}

fn number(
    text: &mut &str,
    most_digits: usize,
    range: std::ops::RangeInclusive<u32>,
) -> Option<f64> {
    let (digits, rest) =
        text.split_at(text.bytes().take(most_digits).take_while(u8::is_ascii_digit).count());
    *text = rest;
    digits.parse().ok().filter(|number| range.contains(number)).map(f64::from)
}

/// Reads one of `names`, whole or as its first three letters, and gives its position.
fn name(text: &mut &str, names: &[&str]) -> Option<f64> {
    names.iter().zip(0u8..).find_map(|(name, position)| {
        let fits = |form: &&str| {
            text.get(..form.len()).is_some_and(|start| start.eq_ignore_ascii_case(form))
        };
        *text = &text[[*name, &name[..name.len().min(3)]].into_iter().find(fits)?.len()..];
        Some(position.into())
    })
}
