//! Writing tables as text.

use super::{unescaped, write_file};
use crate::builtins::system::expand_home;
use crate::display::Template;
use crate::formats::describe;
use crate::limits::{check_interrupt, try_reserve};
use crate::runtime::prelude::*;

builtins!(
    /// `dlmwrite (file, m)`, `dlmwrite (file, m, separator, rows, columns)`,
    /// `dlmwrite (..., "-append", name, value, ...)`
    ///
    /// Writes a matrix as text, after so many empty rows and columns. The options are `delimiter`,
    /// `precision` (a number of digits or a `printf` template; 16 at first), `roffset`, `coffset`,
    /// `newline` and `append`.
    ///
    /// >> dlmwrite ("t.txt", [pi 2], "delimiter", ";", "precision", 3); printf ("%s", fileread ("t.txt"))
    /// 3.14;2
    #[names("dlmwrite", "csvwrite")]
    fn dlmwrite(cx: &mut Context, file: &Value, matrix: Numeric, args: &[Value]) -> Result<()> {
        let mut layout = Layout::new(if matrix.is_char() { "%c" } else { "%.16g" });
        let mut positional = ["delimiter", "roffset", "coffset"]
            .into_iter()
            .skip(usize::from(cx.name == "csvwrite"));
        let mut args = args.iter();
        while let Some(arg) = args.next() {
            match arg.as_str().map(|name| name.to_lowercase()).as_deref() {
                Some("-append") => layout.appends = true,
                Some(
                    name @ ("delimiter" | "roffset" | "coffset" | "precision" | "newline"
                    | "append"),
                ) => layout.set(name, args.next().ok_or_else(invalid_call)?)?,
                _ => layout.set(positional.next().ok_or_else(invalid_call)?, arg)?,
            }
        }
        layout.write(cx, file, &matrix)
    }

    /// `writematrix (m, file)`, `writecell (c, file)`,
    /// `writematrix (..., "Delimiter", d, "WriteMode", "append")`
    ///
    /// Writes a matrix, or a cell array of numbers and strings, as a text table with commas and 15
    /// digits.
    ///
    /// >> writecell ({"name", "a,b"; "n", 2}, "t.csv"); printf ("%s", fileread ("t.csv"))
    /// name,"a,b"
    /// n,2
    #[names("writematrix", "writecell")]
    fn writematrix(cx: &mut Context, table: &Value, file: &Value, args: &[Value]) -> Result<()> {
        let options = NameValues::parse(cx.name, args, &["Delimiter", "WriteMode", "FileType"])?;
        if file.as_str().is_some_and(|name| {
            [".xlsx", ".xls", ".xlsm", ".ods"]
                .iter()
                .any(|extension| name.to_lowercase().ends_with(extension))
        }) {
            bail!("{}: workbooks cannot be written; spreadsheets open a .csv file", cx.name);
        }
        let mut layout = Layout::new(if table.class().is_wide_integer() { "%d" } else { "%.15g" });
        layout.appends =
            options.get("WriteMode").and_then(Value::as_str).is_some_and(|mode| mode == "append");
        if let Some(delimiter) = options.get("Delimiter") {
            let named =
                [("comma", ","), ("space", " "), ("tab", "\t"), ("semi", ";"), ("bar", "|")];
            let named =
                named.into_iter().find(|entry| delimiter.as_str().as_deref() == Some(entry.0));
            layout.set(
                "delimiter",
                &named.map_or_else(|| delimiter.clone(), |entry| entry.1.into()),
            )?;
        }
        match table.to_strings().filter(|_| table.is_char()) {
            Some(rows) => layout.write(
                cx,
                file,
                &Array::column(rows.into_iter().map(Value::text).collect()).into(),
            ),
            None => layout.write(cx, file, table),
        }
    }
);

struct Layout {
    template: Vec<u8>,
    separator: Vec<u8>,
    newline: Vec<u8>,
    /// Empty rows above, and empty columns before.
    offsets: [usize; 2],
    appends: bool,
}

impl Layout {
    fn new(template: &str) -> Self {
        Self {
            template: template.into(),
            separator: b",".into(),
            newline: b"\n".into(),
            offsets: [0; 2],
            appends: false,
        }
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<()> {
        match (name, value.as_bytes()) {
            ("delimiter", _) => self.separator = unescaped(value)?,
            ("precision", None) => self.template = format!("%.{}g", value.to_f64()?).into(),
            ("precision", _) => self.template = unescaped(value)?,
            ("newline", Some(b"pc" | b"PC")) => self.newline = b"\r\n".into(),
            ("newline", Some(b"mac")) => self.newline = b"\r".into(),
            ("newline", Some(b"unix")) => self.newline = b"\n".into(),
            ("newline", _) => self.newline = unescaped(value)?,
            ("append", text) => self.appends = text == Some(b"on"),
            _ => self.offsets[usize::from(name == "coffset")] = value.to_f64()? as usize,
        }
        Ok(())
    }

    fn quoted(&self, out: &mut Vec<u8>, text: &[u8]) {
        let needs_quotes =
            text.iter().any(|byte| b"\"\r\n".contains(byte) || self.separator.contains(byte));
        out.extend(needs_quotes.then_some(b'"'));
        out.extend(
            text.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'))),
        );
        out.extend(needs_quotes.then_some(b'"'));
    }

    fn text(&self, caller: &str, table: &Value) -> Result<Vec<u8>> {
        let imaginary_template =
            [b"%+", self.template.strip_prefix(b"%").unwrap_or(&self.template), b"i"].concat();
        let real = Template::parse(caller, &self.template)?;
        let imaginary = Template::parse(caller, &imaginary_template)?;
        let number = |out: &mut Vec<u8>, z: C64, is_complex: bool| {
            real.apply(out, &[z.re.into()])?;
            if is_complex { imaginary.apply(out, &[z.im.into()]) } else { Ok(()) }
        };
        let rows = table.rows();
        let cols = table.shape().tail(1);
        let table = table.dense()?;
        let numbers = if table.as_cell().is_some() { Rc::default() } else { table.to_complex()? };
        let wide = table.class().is_wide_integer().then(|| table.to_integers()).transpose()?;
        let mut out = Vec::new();
        let [above, before] = self.offsets;
        try_reserve(
            &mut out,
            above
                .saturating_add(rows)
                .saturating_mul(before.saturating_add(cols).saturating_add(2)),
        )?;
        (0..above).for_each(|_| {
            out.extend(
                [self.separator.repeat((before + cols).saturating_sub(1)), self.newline.clone()]
                    .concat(),
            )
        });
        for row in 0..rows {
            check_interrupt()?;
            for col in 0..cols {
                (0..if col == 0 { before } else { 1 })
                    .for_each(|_| out.extend_from_slice(&self.separator));
                match (table.as_cell().map(|cell| cell.at(row, col)), &wide) {
                    (None, Some(wide)) => out.extend(wide.at(row, col).to_string().bytes()),
                    (None, None) => number(&mut out, *numbers.at(row, col), table.is_complex())?,
                    (Some(cell), _) if cell.is_char() || cell.is_empty() => {
                        self.quoted(&mut out, &cell.to_strings().unwrap_or_default().concat())
                    }
                    (Some(cell), _) if cell.is_scalar() => {
                        number(&mut out, cell.to_complex()?[0], cell.is_complex())?
                    }
                    _ => bail!("{caller}: each cell must hold one number or one string"),
                }
            }
            out.extend_from_slice(&self.newline);
        }
        Ok(out)
    }

    fn write(&self, cx: &mut Context, file: &Value, table: &Value) -> Result<()> {
        let caller = cx.name;
        let text = self.text(cx.name, table)?;
        match file.as_str() {
            None => cx.session().write_to(caller, file.to_f64()? as i64, &text),
            Some(name) if self.appends => std::fs::File::options()
                .append(true)
                .create(true)
                .open(expand_home(&name))
                .and_then(|mut file| std::io::Write::write_all(&mut file, &text))
                .map_err(|error| err!("{caller}: unable to write '{name}': {}", describe(&error))),
            Some(name) => write_file(cx, &name, &text),
        }
    }
}
