//! A column of a feed's file, and the values that it may hold.

use std::borrow::Cow;

use chrono::NaiveDate;

use crate::Checked;

pub(super) struct Column {
    pub(super) name: &'static str,
    pub(super) need: Need,
    form: Form,
}

#[derive(PartialEq)]
pub(super) enum Need {
    Required,
    /// The column or its value may be absent.
    Optional,
    /// An optional number that matters only to some imports. A wrong one reads as infinity, for them to refuse.
    Lenient,
    /// The record type wants it but selling does not, so it is always given as this text.
    Unused(&'static str),
}

/// What a value must look like. Checking first names the column, and keeps absurd numbers out of all arithmetic.
pub(super) enum Form {
    Text,
    Date,
    Time,
    Whole,
    OneOf(&'static [&'static str]),
    Number { min: f64, max: f64 },
}

impl Column {
    pub(super) const fn required(name: &'static str) -> Self {
        Self {
            name,
            need: Need::Required,
            form: Form::Text,
        }
    }

    pub(super) const fn optional(name: &'static str) -> Self {
        Self {
            name,
            need: Need::Optional,
            form: Form::Text,
        }
    }

    pub(super) const fn lenient(name: &'static str) -> Self {
        Self {
            name,
            need: Need::Lenient,
            form: Form::Text,
        }
    }

    pub(super) const fn unused(name: &'static str) -> Self {
        Self::fixed(name, "")
    }

    pub(super) const fn fixed(name: &'static str, value: &'static str) -> Self {
        Self {
            name,
            need: Need::Unused(value),
            form: Form::Text,
        }
    }

    pub(super) const fn of(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// The value that a cell stands for. Data tools write 1 as `1.0` in a column with gaps, and spreadsheets that
    /// separate cells with semicolons write decimal commas.
    pub(super) fn value<'a>(&self, cell: &'a str, separator: u8) -> Cow<'a, str> {
        let value: Cow<str> = match self.form {
            Form::Date | Form::Whole | Form::OneOf(_) => cell.strip_suffix(".0").unwrap_or(cell).into(),
            Form::Number { .. } if separator == b';' => cell.replace(',', ".").into(),
            _ => cell.into(),
        };
        match self.need {
            Need::Unused(fixed) => fixed.into(),
            Need::Lenient if self.check(&value).is_err() => "inf".into(),
            _ => value,
        }
    }

    pub(super) fn check(&self, value: &str) -> Checked<()> {
        let name = self.name;
        if value.is_empty() {
            return if self.need == Need::Required {
                Err(format!("{name} is empty"))
            } else {
                Ok(())
            };
        }
        let expected = match self.form {
            Form::Date if !is_date(value) => "a date such as 20300603".to_owned(),
            Form::Time if !is_time(value) => "a time from 0:00:00 to 999:59:59".to_owned(),
            Form::Whole if value.parse::<u32>().is_err() => "a whole number".to_owned(),
            Form::OneOf(values) if !values.contains(&value) => format!("one of {}", values.join(", ")),
            Form::Number { min, max } if !value.parse().is_ok_and(|number| (min..=max).contains(&number)) => {
                format!("a number from {min} to {max}")
            }
            _ => return Ok(()),
        };
        Err(format!("{name} is {value:?}, not {expected}"))
    }
}

fn is_date(text: &str) -> bool {
    text.len() == 8 && NaiveDate::parse_from_str(text, "%Y%m%d").is_ok()
}

fn is_time(text: &str) -> bool {
    match text.as_bytes() {
        [
            hours @ ..,
            b':',
            b'0'..=b'5',
            b'0'..=b'9',
            b':',
            b'0'..=b'5',
            b'0'..=b'9',
        ] => (1..=3).contains(&hours.len()) && hours.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}
