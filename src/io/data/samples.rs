//! Writers of the binary formats, for tests.

use std::io::{Cursor, Write};
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArrayType, Int64Type};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(super) fn zip(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_ref().as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A workbook of named sheets, each written as lines with `|` between cells and `~` for a break.
/// A cell `^` is merged with the one above it.
pub(super) fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |id, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let (mut files, mut listed, mut relations) = (Vec::new(), String::new(), String::new());
    for (id, (title, lines)) in (1..).zip(sheets) {
        listed += &format!(r#"<sheet name="{title}" sheetId="{id}" r:id="r{id}"/>"#);
        relations += &relation(id, "worksheet", &format!("worksheets/{id}.xml"));
        let (mut rows, mut merged) = (String::new(), String::new());
        for (row, line) in (1..).zip(lines.lines()) {
            rows += &format!(r#"<row r="{row}">"#);
            for (column, cell) in ('A'..).zip(line.replace('~', "\n").split('|')) {
                rows += &match cell.parse::<f64>() {
                    _ if cell == "^" => {
                        merged +=
                            &format!(r#"<mergeCell ref="{column}{}:{column}{row}"/>"#, row - 1);
                        continue;
                    }
                    Ok(_) => format!(r#"<c r="{column}{row}"><v>{cell}</v></c>"#),
                    Err(_) => {
                        format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{cell}</t></is></c>"#)
                    }
                };
            }
            rows += "</row>";
        }
        let sheet = format!(
            "<worksheet><sheetData>{rows}</sheetData><mergeCells>{merged}</mergeCells></worksheet>"
        );
        files.push((format!("xl/worksheets/{id}.xml"), sheet));
    }
    let root = relation(0, "officeDocument", "xl/workbook.xml");
    let book = format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#);
    files.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml".into(), book),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{relations}</Relationships>"),
        ),
    ]);
    zip(&files)
}

/// The columns `text` and `label`. `features` is what Hugging Face's `datasets` would add.
pub(super) fn parquet(rows: &[(&str, i64)], codec: Compression, features: Option<&str>) -> Vec<u8> {
    let schema = "message rows { required binary text (UTF8); required int64 label; }";
    let schema = parquet::schema::parser::parse_message_type(schema).unwrap();
    let metadata = features.map(|features| {
        vec![KeyValue::new(
            "huggingface".into(),
            format!(r#"{{"info":{{"features":{features}}}}}"#),
        )]
    });
    let properties =
        WriterProperties::builder().set_compression(codec).set_key_value_metadata(metadata);
    let mut writer =
        SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))
            .unwrap();
    let (texts, labels): (Vec<_>, Vec<_>) = rows.iter().map(|&(t, l)| (t.into(), l)).unzip();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<ByteArrayType>().write_batch(&texts, None, None).unwrap();
    column.close().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<Int64Type>().write_batch(&labels, None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    writer.into_inner().unwrap()
}
