//! Reading tables and text whole.

use super::{about_file, read_file, unescaped};
use crate::formats::decode;
use crate::formats::table::{self, Gaps, Options, Separator, Table};
use crate::formats::workbook::{self, Block, Workbook};
use crate::ops;
use crate::runtime::prelude::*;
use crate::value::{NA, rearrange};

builtins!(
    /// `m = dlmread (file)`, `dlmread (file, separator)`,
    /// `dlmread (file, separator, rows, columns)`, `dlmread (file, separator, range)`,
    /// `dlmread (..., "emptyvalue", x)`
    ///
    /// Reads a table of numbers, after skipping so many rows and columns, or within a range such as
    /// `"A2:C9"` or `[r1 c1 r2 c2]` counted from 0. Empty cells and text, a header too, become 0 or
    /// `x`.
    ///
    /// >> dlmwrite ("t.txt", magic (3), ";"); disp (dlmread ("t.txt", ";", 2, 1))
    ///    9   2
    fn dlmread(cx: &mut Context, file: &Value, args: &[Value]) -> Result<Value> {
        let (args, fill) = match args {
            [args @ .., name, fill]
                if name.as_str().is_some_and(|name| name.eq_ignore_ascii_case("emptyvalue")) =>
            {
                (args, fill.to_f64()?)
            }
            _ => (args, 0.0),
        };
        let mut block = match args.get(1..).unwrap_or_default() {
            [] => Block::ALL,
            [range] => block_of(range, 0.0).ok_or_else(|| err!("dlmread: error parsing RANGE"))?,
            [row, col] if row.to_f64()? >= 0.0 && col.to_f64()? >= 0.0 => {
                Block { first: [row.to_f64()? as usize, col.to_f64()? as usize], ..Block::ALL }
            }
            [_, _] => bail!("dlmread: left (C0) and top (R0) edges must be positive"),
            [_, _, range] => {
                block_of(range, 0.0).ok_or_else(|| err!("dlmread: error parsing RANGE"))?
            }
            _ => return Err(invalid_call()),
        };
        let (name, bytes) = match file.as_str() {
            Some(name) => (
                name.to_string(),
                read_file(cx, &name, || err!("dlmread: unable to open file '{name}'"))?,
            ),
            None => super::streams::read_rest(cx, file.to_f64()? as i64)?,
        };
        let skipped_lines = std::mem::take(&mut block.first[0]);
        block.last[0] = block.last[0].saturating_sub(skipped_lines);
        let options = Options {
            separator: args.first().map(separator_of).transpose()?.flatten(),
            skipped_lines,
            gaps: Gaps::Pad(fill),
        };
        let text = table_text(cx, &name, &bytes)?;
        cut(table::read(&text, &options).map_err(about_file(cx.name, &name))?.numbers, block)
    }

    /// `m = csvread (file)`, `m = csvread (file, rows, columns)`, `m = csvread (file, range)`
    ///
    /// `dlmread` for a table with commas. A header becomes a row of zeros unless it is skipped.
    ///
    /// >> csvwrite ("t.csv", [1 2; 3 4]); disp (csvread ("t.csv", 1, 0))
    ///    3   4
    fn csvread(cx: &mut Context, file: &Value, args: &[Value]) -> Result<Value> {
        let column =
            matches!(args, [row] if row.is_numeric() && row.is_scalar()).then_some(Value::Num(0.0));
        dlmread(
            cx,
            file,
            &Vec::from_iter([",".into()].into_iter().chain(args.iter().cloned()).chain(column)),
        )
    }

    /// `m = readmatrix (file)`, `m = readmatrix (file, name, value, ...)`
    ///
    /// Reads the numbers of a text table or a workbook. Titles and headers are left out, and cells
    /// without a number are NaN. The options are `Delimiter`, `NumHeaderLines`, `Range`, `Sheet`
    /// and `FileType`.
    ///
    /// >> writematrix ([1 NaN; 3 4], "t.csv"); disp (readmatrix ("t.csv"))
    ///      1   NaN
    ///      3     4
    fn readmatrix(cx: &mut Context, name: String, args: &[Value]) -> Result<Value> {
        let options = NameValues::parse(
            "readmatrix",
            args,
            &["Delimiter", "NumHeaderLines", "HeaderLines", "Range", "Sheet", "FileType"],
        )?;
        let bytes = read_file(cx, &name, || err!("readmatrix: unable to find file '{name}'"))?;
        let header_lines =
            options.number("NumHeaderLines", options.number("HeaderLines", 0.0)?)? as usize;
        let range = options
            .get("Range")
            .map(|range| block_of(range, 1.0).ok_or_else(|| err!("readmatrix: invalid Range")))
            .transpose()?;
        let range = range
            .or((header_lines > 0).then_some(Block { first: [header_lines, 0], ..Block::ALL }));
        if workbook::is_workbook(&bytes) {
            let cells = Workbook::open(bytes).and_then(|mut book| {
                book.cells(options.get("Sheet").unwrap_or(&Value::Num(1.0)), range)
            });
            let cells = cells.map_err(about_file("readmatrix", &name))?;
            let first_row = Some(block_around(&cells, is_number).first[0])
                .filter(|_| options.get("Range").is_none());
            return cut(
                numbers_in(&cells)?,
                Block { first: [first_row.unwrap_or(0), 0], ..Block::ALL },
            );
        }
        let text = table_text(cx, &name, &bytes)?;
        let block = range.unwrap_or(Block::ALL);
        let end = table::all_lines(&text)
            .nth(block.last[0].saturating_add(1))
            .map_or(text.len(), |line| line.as_ptr().addr() - text.as_ptr().addr());
        let options = Options {
            separator: options.get("Delimiter").map(separator_of).transpose()?.flatten(),
            skipped_lines: block.first[0],
            gaps: Gaps::Mark,
        };
        let numbers =
            table::read(&text[..end], &options).map_err(about_file("readmatrix", &name))?.numbers;
        cut(numbers, Block { first: [0, block.first[1]], last: [usize::MAX, block.last[1]] })
    }

    /// `[numbers, texts, cells] = xlsread (file)`, `xlsread (file, sheet)`,
    /// `xlsread (file, sheet, range)`
    ///
    /// Reads a sheet of an `.xlsx`, `.xls` or `.ods` workbook, by name or number: the block that
    /// holds its numbers, the block that holds its text, and all its cells.
    ///
    /// >> try, xlsread ("absent.xlsx"); catch, disp ("no such file"); end
    /// no such file
    fn xlsread(cx: &mut Context, name: String, args: &[Value]) -> Result<(Value, Value, Value)> {
        let is_range = |arg: &Value| arg.as_str().is_some_and(|text| text.contains(':'));
        let (sheet, range) = match args {
            [] => (None, None),
            [range] if is_range(range) => (None, Some(range)),
            [sheet] => (Some(sheet), None),
            [sheet, range] => (Some(sheet), Some(range)),
            _ => return Err(invalid_call()),
        };
        let range = range
            .filter(|range| !range.is_empty())
            .map(|range| block_of(range, 1.0).ok_or_else(|| err!("xlsread: invalid range")))
            .transpose()?;
        let found = ["", ".xlsx", ".xls"]
            .map(|extension| format!("{name}{extension}"))
            .into_iter()
            .find(|name| super::find_file(cx, name).is_some());
        let bytes = read_file(cx, found.as_ref().unwrap_or(&name), || {
            err!("xlsread: unable to find file '{name}'")
        })?;
        let sheet = sheet.filter(|sheet| !sheet.is_empty()).unwrap_or(&Value::Num(1.0));
        let cells = match workbook::is_workbook(&bytes) {
            true => Workbook::open(bytes)
                .and_then(|mut book| book.cells(sheet, range))
                .map_err(about_file("xlsread", &name))?,
            false => bail!("xlsread: '{name}' is not a workbook; readmatrix reads text tables"),
        };
        let texts = cells.map(|cell| if cell.is_char() { cell.clone() } else { "".into() })?;
        let raw = cells.map(|cell| {
            if cell.is_empty() && !cell.is_char() { f64::NAN.into() } else { cell.clone() }
        })?;
        Ok((
            cut(numbers_in(&cells)?, block_around(&cells, is_number))?,
            cut(texts.into(), block_around(&cells, Value::is_char))?,
            raw.into(),
        ))
    }

    /// `names = sheetnames (file)`
    ///
    /// The names of the sheets of a workbook.
    ///
    /// >> try, sheetnames ("absent.xlsx"); catch, disp ("no such file"); end
    /// no such file
    fn sheetnames(cx: &mut Context, name: String) -> Result<Value> {
        let bytes = read_file(cx, &name, || err!("sheetnames: unable to find file '{name}'"))?;
        let names = Workbook::open(bytes).map_err(about_file("sheetnames", &name))?.sheet_names();
        Ok(Array::column(names.into_iter().map(Value::from).collect()).into())
    }

    /// `data = importdata (file)`, `importdata (file, separator, header_lines)`,
    /// `[data, separator, lines] = importdata (...)`
    ///
    /// Reads a table as a matrix, or as a struct of `data`, `textdata` and `colheaders` or
    /// `rowheaders` if it has text. Missing numbers are NA. Workbooks, MAT files, images and sounds
    /// go to their own readers.
    ///
    /// >> f = fopen ("t.csv", "w"); fputs (f, "x,y\n1,2\n"); fclose (f); disp (importdata ("t.csv").colheaders{2})
    /// y
    fn importdata(
        cx: &mut Context,
        name: String,
        separator: Option<&Value>,
        header_lines: Option<usize>,
    ) -> Result<(Value, Value, usize)> {
        if let Some(data) = import_other(cx, &name)? {
            return Ok((data, f64::NAN.into(), 0));
        }
        let bytes = read_file(cx, &name, || err!("importdata: unable to find file '{name}'"))?;
        let text = table_text(cx, &name, &bytes)?;
        let skipped_lines = header_lines.unwrap_or(0);
        let options = Options {
            separator: separator.map(separator_of).transpose()?.flatten(),
            skipped_lines,
            gaps: Gaps::Keep(NA),
        };
        let mut table = table::read(&text, &options).map_err(about_file("importdata", &name))?;
        table.header.splice(0..0, table::all_lines(&text).take(skipped_lines));
        let separator = match &table.separator {
            Separator::Bytes(bytes) => Value::text(bytes.clone()),
            Separator::Blanks => if table.numbers.cols() > 1 { " " } else { "" }.into(),
        };
        Ok((imported(&table)?, separator, table.header.len()))
    }

    /// `text = fileread (file)`, `text = fileread (file, "Encoding", name)`
    ///
    /// The whole of a file as one row of text.
    ///
    /// >> csvwrite ("t.csv", [1 2]); printf ("%s", fileread ("t.csv"))
    /// 1,2
    fn fileread(cx: &mut Context, name: String, args: &[Value]) -> Result<Value> {
        let encoding = encoding_option(cx, &NameValues::parse("fileread", args, &["Encoding"])?)?;
        let bytes = read_file(cx, &name, || err!("fileread: cannot open file"))?;
        // UTF-8 needs no decoding, and bytes that are not text are kept as they are.
        let is_plain =
            encoding == encoding_rs::UTF_8 && encoding_rs::Encoding::for_bom(&bytes).is_none();
        Ok(Value::chars(Array::row(if is_plain {
            bytes
        } else {
            decode(&bytes, encoding).into_owned().into_bytes()
        })))
    }

    /// `lines = readlines (file)`,
    /// `lines = readlines (file, "EmptyLineRule", "skip", "Encoding", name)`
    ///
    /// The lines of a text file, as a column of strings. The end of the last line starts an empty
    /// one.
    ///
    /// >> csvwrite ("t.csv", [1; 2]); disp (numel (readlines ("t.csv", "EmptyLineRule", "skip")))
    /// 2
    fn readlines(cx: &mut Context, name: String, args: &[Value]) -> Result<Value> {
        let options = NameValues::parse("readlines", args, &["EmptyLineRule", "Encoding"])?;
        let skips_empty =
            options.get("EmptyLineRule").and_then(Value::as_str).is_some_and(|rule| rule == "skip");
        let bytes = read_file(cx, &name, || err!("readlines: unable to find file '{name}'"))?;
        let text = decode(&bytes, encoding_option(cx, &options)?);
        let lines = table::all_lines(&text)
            .chain((text.is_empty() || text.ends_with(['\n', '\r'])).then_some(""));
        Ok(Array::column(
            lines
                .filter(|line| !(skips_empty && line.trim().is_empty()))
                .map(Value::from)
                .collect(),
        )
        .into())
    }
);

fn encoding_option(
    cx: &mut Context,
    options: &NameValues,
) -> Result<&'static encoding_rs::Encoding> {
    let Some(name) = options.get("Encoding") else { return Ok(cx.session().encoding) };
    name.as_bytes()
        .and_then(encoding_rs::Encoding::for_label)
        .ok_or_else(|| err!("{}: unknown encoding", cx.name))
}

/// The text of a table. Other files would be read as nonsense without complaint.
fn table_text<'a>(
    cx: &mut Context,
    name: &str,
    bytes: &'a [u8],
) -> Result<std::borrow::Cow<'a, str>> {
    let text = table::with_plain_separators(decode(bytes, cx.session().encoding));
    if text.trim_end_matches('\0').contains('\0') {
        bail!(
            "{}: '{name}' is not text; if it is UTF-16 without a byte-order mark, save it as UTF-8",
            cx.name
        );
    }
    Ok(text)
}

fn separator_of(given: &Value) -> Result<Option<Separator>> {
    let text = if given.is_empty() { Vec::new() } else { unescaped(given)? };
    Ok(match &text[..] {
        [] => None,
        b" " | b"space" => Some(Separator::Blanks),
        b"tab" => Some(Separator::byte(b'\t')),
        b"comma" => Some(Separator::byte(b',')),
        b"semi" => Some(Separator::byte(b';')),
        _ if text.is_ascii() => Some(Separator::Bytes(text)),
        _ => bail!("the separator of a table must be ASCII"),
    })
}

/// A range that is written as text, or as its corners counted from `origin`.
fn block_of(range: &Value, origin: f64) -> Option<Block> {
    if let Some(text) = range.as_str() {
        return Block::parse(&text);
    }
    let corners: Vec<usize> = range
        .to_real()
        .ok()?
        .iter()
        .map(|&at| (at >= origin).then_some((at - origin) as usize))
        .collect::<Option<_>>()?;
    match corners[..] {
        [row] if origin > 0.0 => Some(Block { first: [row, 0], ..Block::ALL }),
        [row, col] if origin > 0.0 => Some(Block { first: [row, col], ..Block::ALL }),
        [top, left, bottom, right] => Some(Block { first: [top, left], last: [bottom, right] }),
        _ => None,
    }
}

fn cut(value: Value, block: Block) -> Result<Value> {
    let rows = block.span(0, value.rows());
    let cols = block.span(1, value.cols());
    if rows.is_empty() || cols.is_empty() {
        return ops::resize(&value, Shape::EMPTY);
    } else if (rows.len(), cols.len()) == (value.rows(), value.cols()) {
        return Ok(value);
    }
    rearrange!(value, |array, _| Array::from_fn(rows.len(), cols.len(), |row, col| Clone::clone(
        array.at(rows.start + row, cols.start + col)
    )))
}

fn is_number(cell: &Value) -> bool {
    cell.as_f64().is_some()
}

fn numbers_in(cells: &Array<Value>) -> Result<Value> {
    Ok(cells.map(|cell| cell.as_f64().unwrap_or(f64::NAN))?.into())
}

/// The smallest block that holds every cell that is wanted.
fn block_around(cells: &Array<Value>, is_wanted: fn(&Value) -> bool) -> Block {
    let places = (0..cells.len())
        .filter(|&k| is_wanted(&cells[k]))
        .map(|k| [k % cells.rows(), k / cells.rows()]);
    places.fold(Block { first: [usize::MAX; 2], last: [0; 2] }, |block, place| Block {
        first: [0, 1].map(|dim| block.first[dim].min(place[dim])),
        last: [0, 1].map(|dim| block.last[dim].max(place[dim])),
    })
}

fn imported(table: &Table) -> Result<Value> {
    let strings = |texts: &mut dyn Iterator<Item = &str>| Vec::from_iter(texts.map(Value::from));
    let cell_texts = || table.texts.iter().map(|cell| cell.1);
    let all_text =
        Value::from(Array::column(strings(&mut table.header.iter().copied().chain(cell_texts()))));
    if table.numbers.is_empty() || all_text.is_empty() {
        return Ok(if table.numbers.is_empty() { all_text } else { table.numbers.clone() });
    }
    let mut counts = vec![0; table.numbers.cols()];
    table.texts.iter().for_each(|&(col, _)| counts[col] += 1);
    let label_columns = counts.iter().take_while(|&&count| count == table.numbers.rows()).count();
    let data = cut(table.numbers.clone(), Block { first: [0, label_columns], ..Block::ALL })?;
    let names = table
        .header
        .last()
        .map(|line| table.separator.cells(line.trim_end_matches([',', ';', '\t'])))
        .filter(|names| names.len() == data.cols());
    let headers = match names {
        _ if label_columns == 1 => Some((
            "rowheaders",
            Array::column(strings(
                &mut table.texts.iter().filter(|cell| cell.0 == 0).map(|cell| cell.1),
            )),
        )),
        names => names.map(|names| ("colheaders", Array::row(strings(&mut names.into_iter())))),
    };
    Ok(Value::record(
        [("data", data), ("textdata", all_text)]
            .into_iter()
            .chain(headers.map(|(name, cell)| (name, cell.into()))),
    ))
}

/// What `importdata` gives for a file whose extension says that it is no text table.
fn import_other(cx: &mut Context, name: &str) -> Result<Option<Value>> {
    let mut read = |function: &str, count| cx.call(&function.into(), &[name.into()], count);
    Ok(Some(match name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "mat" => match read("load", 1)?.swap_remove(0) {
            Value::Struct(variables) if variables.fields().len() == 1 => {
                variables.records()[0][0].clone()
            }
            other => other,
        },
        "png" | "jpg" | "jpeg" | "gif" | "bmp" | "tif" | "tiff" => {
            Value::record(["cdata", "colormap", "alpha"].into_iter().zip(read("imread", 3)?))
        }
        "wav" => Value::record(["data", "fs"].into_iter().zip(read("audioread", 2)?)),
        "xlsx" | "xls" | "ods" => match read("xlsread", 2)? {
            mut parts if parts[1].is_empty() => parts.swap_remove(0),
            parts => Value::record(["data", "textdata"].into_iter().zip(parts)),
        },
        _ => return Ok(None),
    }))
}
