//! Word vectors in GloVe's text format: on each line a word and its numbers. The `.vec` and `.txt`
//! files of fastText and word2vec are the same, after a line with their size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use indexmap::IndexSet;

use super::vocabulary::words;
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::text::excerpt;

/// Such files begin with their commonest words. This many are kept whether or not the training
/// rows have them, for the texts that the model will meet later.
const COMMON_WORDS: usize = 50_000;

/// Far more than the numbers of any real vector need.
const LONGEST_LINE_BYTES: u64 = 1 << 20;

const FORMAT: &str = "each line is a word and its numbers, with spaces between them: \
    `crash 0.41 -0.27 0.08`";

#[derive(Debug, PartialEq)]
pub(super) struct Vectors {
    /// As the tokenizer spells them. Of `Tab` and `tab`, the first in the file is kept.
    pub words: Vec<String>,
    pub width: usize,
    /// A row for each word.
    pub values: Vec<f32>,
}

/// Reads the common words and the `wanted` ones. A file can hold gigabytes, so it is streamed, and
/// the numbers of other words are only counted.
pub(super) fn read(path: &Path, wanted: impl Fn(&str) -> bool, cancel: &Cancel) -> Result<Vectors> {
    let failed = |error: io::Error| {
        Error::input(format!("cannot read `{}`: {error}", path.display())).with_help(
            "name a GloVe text file, a model's folder, or a model on the hub as `hf:OWNER/NAME`",
        )
    };
    let mut file = BufReader::new(File::open(path).map_err(failed)?);
    let start = file.fill_buf().map_err(failed)?;
    if start.starts_with(b"PK\x03\x04") || start.starts_with(b"\x1f\x8b") {
        return Err(Error::input(format!("`{}` is compressed", path.display()))
            .with_help("unpack it, and name the text file"));
    }
    let (mut table, mut bytes) = (Table::default(), Vec::new());
    for number in 1.. {
        cancel.check()?;
        bytes.clear();
        let mut limited = file.by_ref().take(LONGEST_LINE_BYTES);
        if limited.read_until(b'\n', &mut bytes).map_err(failed)? == 0 {
            break;
        }
        let at_line = |why: &str| Error::input(format!("{}:{number}: {why}", path.display()));
        let line = str::from_utf8(&bytes).ok().filter(|line| !line.contains('\0'));
        let line = line.ok_or_else(|| {
            at_line("this is not UTF-8 text")
                .with_help("save the vectors as text in UTF-8; binary formats are not read")
        })?;
        if bytes.len() as u64 == LONGEST_LINE_BYTES {
            return Err(at_line("the line is longer than a megabyte").with_help(FORMAT));
        }
        let line = line.strip_prefix('\u{feff}').filter(|_| number == 1).unwrap_or(line);
        table.add(line, &wanted).map_err(|why| at_line(&why).with_help(FORMAT))?;
    }
    let Table { words, width, values, count, stated_count } = table;
    let name = path.display();
    match (width, stated_count) {
        (_, Some(stated)) if stated != count => Err(Error::input(format!(
            "{name}:1: it announces {stated} vectors, and the file has {count}"
        ))
        .with_help("fetch the whole file again, or delete that line if you shortened the file")),
        (Some(width), _) if count > 0 => {
            Ok(Vectors { words: Vec::from_iter(words), width, values })
        }
        _ => Err(Error::input(format!("`{name}` has no vectors")).with_help(FORMAT)),
    }
}

#[derive(Default)]
struct Table {
    words: IndexSet<String>,
    width: Option<usize>,
    values: Vec<f32>,
    /// The vectors so far, kept or not.
    count: usize,
    stated_count: Option<usize>,
}

impl Table {
    fn add(&mut self, line: &str, wanted: impl Fn(&str) -> bool) -> Result<(), String> {
        let fields: Vec<&str> = line.split_ascii_whitespace().collect();
        let Some(first) = fields.first() else { return Ok(()) };
        if self.width.is_none()
            && let [count, width] = fields[..]
            && let (Ok(count), Ok(width @ 1..)) = (count.parse(), width.parse::<usize>())
        {
            (self.stated_count, self.width) = (Some(count), Some(width));
            return Ok(());
        }
        let (found, word) = (fields.len() - 1, || excerpt(first));
        let width = *self.width.get_or_insert(found);
        if width == 0 {
            return Err(format!("`{}` has no numbers after it", word()));
        }
        self.count += 1;
        if found != width {
            // GloVe's own files have a few words that hold spaces, or are one. No token matches them.
            let is_blank = found + 1 == width && line.starts_with([' ', '\t']);
            let has_spaces = found > width && fields[found - width].parse::<f32>().is_err();
            if is_blank || has_spaces {
                return Ok(());
            }
            return Err(format!("`{}` has {found} numbers, not {width}", word()));
        }
        let Ok([token]) = <[String; 1]>::try_from(words(first)) else { return Ok(()) };
        if (self.count <= COMMON_WORDS || wanted(&token)) && self.words.insert(token) {
            for field in &fields[1..] {
                let value = field.parse::<f32>().ok().filter(|value| value.is_finite());
                let why = || format!("`{}` is not a finite number", excerpt(field));
                self.values.push(value.ok_or_else(why)?);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vectors(contents: impl AsRef<[u8]>) -> Result<Vectors> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, contents).unwrap();
        read(file.path(), |word| word == "rare", &Cancel::default())
    }

    #[test]
    fn the_usual_shapes_of_a_file_give_the_same_vectors() {
        let words = vec!["tab".to_owned(), "cafe".to_owned()];
        let expected = Vectors { words, width: 2, values: vec![0.5, -1.0, 2.0, 0.25] };
        for contents in [
            "tab 0.5 -1\ncafe 2 2.5e-1",
            "\u{feff}tab 0.5 -1\r\n\r\ncafe\t2\t0.25\r\n",
            "2 2\ntab 0.5 -1 \ncafe 2 0.25 \n",
            "Tab 0.5 -1\ntab 9 9\n. . . 9 9\n  9 9\ne-mail 9 9\nCafé 2 0.25\n",
        ] {
            assert_eq!(vectors(contents).unwrap(), expected, "{contents:?}");
        }
    }

    #[test]
    fn past_the_common_words_only_those_of_the_rows_are_kept() {
        let common: String = (0..COMMON_WORDS).map(|number| format!("w{number} 0.5\n")).collect();
        let kept = vectors(common + "other 1\nrare 2\n").unwrap();
        assert_eq!(
            (&kept.words[COMMON_WORDS..], kept.values[COMMON_WORDS]),
            (&["rare".into()][..], 2.0)
        );
    }

    #[test]
    fn a_bad_file_is_refused_with_its_line() {
        for (contents, expected) in [
            (&b"a 1 2\n\nb 1\n"[..], ":3: `b` has 1 numbers, not 2"),
            (b"a 1 2\nb 1 2 3\n", ":2: `b` has 3 numbers, not 2"),
            (b"a 1 2\nb 1 0,5\n", ":2: `0,5` is not a finite number"),
            (b"a 1 nan\n", ":1: `nan` is not a finite number"),
            (b"a,1,2\n", ":1: `a,1,2` has no numbers after it"),
            (b"3 2\na 1 2\n", ":1: it announces 3 vectors, and the file has 1"),
            (b"1 2\na \x00\x00\x80\x3f", ":2: this is not UTF-8 text"),
            (b"\x1f\x8b\x08", "is compressed"),
            (b"\n", "has no vectors"),
        ] {
            let error = vectors(contents).unwrap_err();
            assert!(error.message().ends_with(expected), "{error}");
        }
    }
}
