//! One SQLite file of answers. A failure is told once, and then the store does less.
//!
//! Rows are in the order of their last use, so the oldest go by a range of row ids. The journal is
//! the rollback kind, which also works in a read-only or shared folder. Writes are not synced: that
//! survives a killed process, and what a power cut damages is found by checksum and computed again.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior};

use super::entry::{self, EntryKey};
use crate::base::event::Watcher;
use crate::model::Answer;

/// How long another run may keep the file locked.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sharing {
    AllRuns,
    /// The file stays locked, so that a run in progress is never taken for an unfinished one.
    OneRun,
}

pub(super) struct Store {
    path: PathBuf,
    sharing: Sharing,
    limit_bytes: u64,
    watcher: Watcher,
    connection: Option<Connection>,
    is_writable: bool,
    /// Whether damage has been told, and so a file that is damaged again is given up.
    was_replaced: bool,
    told_of_bad_value: bool,
    /// Rows past this one are not read: this run wrote them, and has nothing to resume from them.
    newest_readable: i64,
}

impl Store {
    pub fn open(path: PathBuf, sharing: Sharing, limit_bytes: u64, watcher: &Watcher) -> Store {
        let mut store = Store {
            path,
            sharing,
            limit_bytes,
            watcher: watcher.clone(),
            connection: None,
            is_writable: true,
            was_replaced: false,
            told_of_bad_value: false,
            newest_readable: i64::MAX,
        };
        match store.path.parent().map_or(Ok(()), create_private_folder) {
            Ok(()) => store.connect(),
            Err(error) => store.tell("cannot be made", &error.kind(), "answers are not kept"),
        }
        store
    }

    /// The answer under each key, if there is a sound one.
    pub fn get(&mut self, keys: &[EntryKey]) -> Vec<Option<Answer>> {
        let mut answers = vec![None; keys.len()];
        let Some(connection) = &mut self.connection else { return answers };
        let mut found = Found { answers: &mut answers, rows: Vec::new(), damaged: false };
        let outcome = read(connection, keys, self.newest_readable, &mut found)
            .and_then(|()| ageing_before(connection, self.limit_bytes));
        let Found { rows, damaged, .. } = found;
        if damaged && !std::mem::replace(&mut self.told_of_bad_value, true) {
            self.tell("has damaged answers", &"wrong checksum", "they are computed again");
        }
        match outcome {
            Ok(_) if self.sharing == Sharing::OneRun => {}
            Ok(before) => {
                let ageing = rows.into_iter().filter(|&(_, row)| row < before);
                let ageing = ageing.filter_map(|(at, _)| Some((keys[at], answers[at].as_ref()?)));
                self.put(&ageing.collect::<Vec<_>>());
            }
            Err(error) => self.give_up(&error),
        }
        answers
    }

    pub fn put(&mut self, answers: &[(EntryKey, &Answer)]) {
        if let Some(connection) = &mut self.connection
            && self.is_writable
            && !answers.is_empty()
            && let Err(error) = write(connection, answers, self.limit_bytes)
        {
            if is_damage(&error) {
                return self.give_up(&error);
            }
            self.is_writable = false;
            self.tell("cannot be written", &error, "new answers are not kept");
        }
    }

    /// Drops the answers under `keys`.
    pub fn delete(&mut self, keys: &[EntryKey]) {
        if let Some(connection) = &mut self.connection
            && self.is_writable
            && !keys.is_empty()
            && let Err(error) = delete(connection, keys)
        {
            self.give_up(&error);
        }
    }

    /// How many answers it holds.
    pub fn len(&mut self) -> usize {
        let count = self.connection.as_ref().map(|db| number(db, "SELECT count(*) FROM answers"));
        count.and_then(|count| count.inspect_err(|error| self.give_up(error)).ok()).unwrap_or(0)
            as usize
    }

    /// Drops every answer so far.
    pub fn forget(&mut self) {
        self.newest_readable = 0;
        let outcome = self.connection.as_ref().map(|db| db.execute("DELETE FROM answers", ()));
        if let Some(Err(error)) = outcome {
            self.give_up(&error);
        }
    }

    /// Deletes the file, if it is this store that holds it.
    pub fn remove(mut self) {
        if self.connection.take().is_some() {
            remove_files(&self.path);
        }
    }

    fn connect(&mut self) {
        match connect(&self.path, self.sharing) {
            Ok((connection, newest)) => {
                self.connection = Some(connection);
                if self.sharing == Sharing::OneRun {
                    self.newest_readable = newest;
                }
            }
            Err(error) => self.give_up(&error),
        }
    }

    fn give_up(&mut self, error: &rusqlite::Error) {
        self.connection = None;
        let is_busy = error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy);
        if is_damage(error) && !self.was_replaced && remove_files(&self.path) {
            self.was_replaced = true;
            self.tell("is damaged", error, "it starts afresh");
            self.connect();
        } else if !(is_busy && self.sharing == Sharing::OneRun) {
            self.tell("cannot be used", error, "answers are not kept");
        }
    }

    fn tell(&self, state: &str, cause: &dyn std::fmt::Display, outcome: &str) {
        let folder = self.path.parent().unwrap_or(&self.path).display();
        let cause = cause.to_string();
        // SQLite appends the file's path, or the statement.
        let cause = cause.split(": ").next().unwrap_or_default();
        self.watcher.notice(format!("the cache in `{folder}` {state} ({cause}); {outcome}"));
    }
}

/// How many answers the file at `path` holds, if it can be read.
pub(super) fn count(path: &Path) -> Option<u64> {
    // Only a connection that may write can roll back what a killed run left.
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE).ok()?;
    number(&connection, "SELECT count(*) FROM answers").ok()?.try_into().ok()
}

/// A connection, and the id of the newest row.
fn connect(path: &Path, sharing: Sharing) -> rusqlite::Result<(Connection, i64)> {
    let connection = Connection::open(path)?;
    if sharing == Sharing::OneRun {
        connection.busy_timeout(Duration::ZERO)?;
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    } else {
        connection.busy_timeout(PATIENCE)?;
    }
    connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA cache_size = -32000")?;
    if number(&connection, "PRAGMA page_count")? == 0 {
        connection.execute_batch("PRAGMA auto_vacuum = FULL")?;
    }
    connection.execute_batch(
        "CREATE TABLE IF NOT EXISTS answers (id INTEGER PRIMARY KEY, key BLOB UNIQUE, value BLOB)",
    )?;
    if sharing == Sharing::OneRun {
        connection.execute_batch("BEGIN EXCLUSIVE; COMMIT")?;
    }
    let (_, newest) = row_range(&connection)?;
    Ok((connection, newest))
}

struct Found<'a> {
    answers: &'a mut [Option<Answer>],
    /// The position and row id of each answer.
    rows: Vec<(usize, i64)>,
    damaged: bool,
}

fn read(
    connection: &mut Connection,
    keys: &[EntryKey],
    newest: i64,
    found: &mut Found<'_>,
) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    let mut select =
        transaction.prepare_cached("SELECT id, value FROM answers WHERE key = ? AND id <= ?")?;
    for (position, key) in keys.iter().enumerate() {
        let row = select.query_row((key, newest), |row| match row.get_ref(1)? {
            ValueRef::Blob(bytes) => Ok((row.get(0)?, entry::decode(key, bytes))),
            _ => Ok((0, None)),
        });
        if let Some((row, answer)) = row.optional()? {
            found.damaged |= answer.is_none();
            found.rows.push((position, row));
            found.answers[position] = answer;
        }
    }
    Ok(())
}

/// The row id below which a use moves a row to the end. While the cache is far from full, or a row
/// is among the newest, that would buy nothing, and a repeated run is quicker for only reading.
fn ageing_before(connection: &Connection, limit_bytes: u64) -> rusqlite::Result<i64> {
    if size_bytes(connection)? < limit_bytes / 4 {
        return Ok(0);
    }
    let (oldest, newest) = row_range(connection)?;
    Ok(newest.saturating_sub(newest.saturating_sub(oldest) / 4))
}

fn write(
    connection: &mut Connection,
    answers: &[(EntryKey, &Answer)],
    limit_bytes: u64,
) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut insert =
        transaction.prepare_cached("REPLACE INTO answers (key, value) VALUES (?, ?)")?;
    for (key, answer) in answers {
        insert.execute((key, entry::encode(key, answer)))?;
    }
    drop(insert);
    // A tenth at a time, so that a full cache does not do this on every write.
    let evict = "DELETE FROM answers WHERE id IN
        (SELECT id FROM answers ORDER BY id LIMIT (SELECT count(*) / 10 + 1 FROM answers))";
    while size_bytes(&transaction)? > limit_bytes && transaction.execute(evict, ())? > 0 {}
    transaction.commit()
}

fn delete(connection: &mut Connection, keys: &[EntryKey]) -> rusqlite::Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for key in keys {
        transaction.prepare_cached("DELETE FROM answers WHERE key = ?")?.execute([key])?;
    }
    transaction.commit()
}

fn size_bytes(connection: &Connection) -> rusqlite::Result<u64> {
    let pages =
        number(connection, "PRAGMA page_count")? - number(connection, "PRAGMA freelist_count")?;
    Ok((pages * number(connection, "PRAGMA page_size")?).unsigned_abs())
}

fn row_range(connection: &Connection) -> rusqlite::Result<(i64, i64)> {
    let oldest = number(connection, "SELECT coalesce(min(id), 0) FROM answers")?;
    Ok((oldest, number(connection, "SELECT coalesce(max(id), 0) FROM answers")?))
}

fn number(connection: &Connection, query: &str) -> rusqlite::Result<i64> {
    connection.query_row(query, (), |row| row.get(0))
}

/// The statements here are right for a sound file, so SQLite's plain error is damage too.
fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{ConstraintViolation, DatabaseCorrupt, NotADatabase, Unknown};
    error.sqlite_error_code().is_none_or(|code| {
        matches!(code, DatabaseCorrupt | NotADatabase | ConstraintViolation | Unknown)
    })
}

/// Whether the database is gone.
fn remove_files(path: &Path) -> bool {
    fs::remove_file(path.with_extension("sqlite-journal")).ok();
    fs::remove_file(path).is_ok() || !path.exists()
}

/// Answers can be as private as the texts that they are about.
fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
