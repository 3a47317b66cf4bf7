//! A table of results, as aligned text, Markdown or JSON.

use std::fmt;

use serde_json::Value;

pub enum Cell {
    Text(String),
    Number(f64),
    Ratio(f64),
    Empty,
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Text(ref text) => f.write_str(text),
            Self::Number(number) => {
                let decimals = if number > 0.0 { 2.0 - number.log10().floor() } else { 0.0 };
                write!(f, "{number:.*}", decimals as usize)
            }
            Self::Ratio(ratio) => write!(f, "{ratio:.*}×", if ratio < 10.0 { 2 } else { 1 }),
            Self::Empty => Ok(()),
        }
    }
}

pub struct Table {
    header: Vec<&'static str>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = &'static str>) -> Self {
        Self { header: header.into_iter().collect(), rows: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    pub fn text(&self) -> String {
        let lines = self.lines();
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
        let pad = |(column, text): (usize, &String)| {
            let width = width(column).unwrap_or(0);
            if self.is_numeric(column) {
                format!("{text:>width$}")
            } else {
                format!("{text:width$}")
            }
        };
        let line =
            |cells: &Vec<String>| Vec::from_iter(cells.iter().enumerate().map(pad)).join("  ");
        lines.iter().map(|cells| line(cells).trim_end().to_owned() + "\n").collect()
    }

    pub fn markdown(&self) -> String {
        let mut lines = self.lines();
        let rule = |column| if self.is_numeric(column) { "---:" } else { "---" }.to_owned();
        lines.insert(1, (0..self.header.len()).map(rule).collect());
        lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
    }

    /// An object for each row, keyed by the header.
    pub fn json(&self) -> Value {
        let value = |cell: &Cell| match cell {
            Cell::Text(text) => Value::from(text.as_str()),
            Cell::Number(number) | Cell::Ratio(number) => Value::from(*number),
            Cell::Empty => Value::Null,
        };
        let object = |row: &Vec<Cell>| {
            Value::from_iter(self.header.iter().copied().zip(row.iter().map(value)))
        };
        self.rows.iter().map(object).collect()
    }

    fn lines(&self) -> Vec<Vec<String>> {
        let header = self.header.iter().map(ToString::to_string).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::to_string).collect());
        std::iter::once(header).chain(rows).collect()
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row[column], Cell::Number(_) | Cell::Ratio(_)))
    }
}
