//! What the back ends on servers share: which key goes where, and asking several things at once.

use std::sync::atomic::{AtomicUsize, Ordering};

use itertools::Itertools;

use super::reply::Reply;
use crate::base::error::{Error, Result};
use crate::base::sorting::Ranked;
use crate::base::text::Input;
use crate::model::backend::Heard;
use crate::model::{Request, Settings};

/// The key for a server: in the variable that the caller chose, else in the first of `usual`.
///
/// The usual variables are set for other purposes too, so their keys go only to a host that the
/// caller named, and never to one that a suite did, trusted or not.
pub(super) fn key(
    settings: &Settings,
    usual: &[&str],
    is_callers_host: bool,
) -> Result<Option<String>> {
    let read = |name: &str| {
        std::env::var(name).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty())
    };
    match &settings.options.key_variable {
        // The name is not quoted, in case it is the key itself.
        Some(name) => read(name).map(Some).ok_or_else(|| {
            Error::input("the variable that `--key-variable` names is not set")
                .with_help("give the name of an environment variable, not the key")
        }),
        None => Ok(usual.iter().filter(|_| is_callers_host).find_map(|name| read(name))),
    }
}

/// `work` for each item, in their order, with up to `threads` under way at once.
pub(super) fn concurrently<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    const MOST_THREADS: usize = 256;
    let next = AtomicUsize::new(0);
    let worker = || {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        positions.map_while(|at| Some((at, work(items.get(at)?)))).collect_vec()
    };
    let done = std::thread::scope(|scope| {
        let threads = threads.min(items.len()).min(MOST_THREADS);
        let workers = (0..threads).map(|_| scope.spawn(worker)).collect_vec();
        workers.into_iter().flat_map(|it| it.join().expect("requests do not panic")).collect_vec()
    });
    done.into_iter().ranked_by_key(|&(position, _)| position).map(|(_, result)| result).collect()
}

/// [`concurrently`], with each reply `heard` as soon as it comes.
pub(super) fn each_concurrently(
    requests: &[Request<'_>],
    threads: usize,
    heard: Heard<'_, Reply>,
    ask: impl Fn(&Input) -> Result<Reply> + Sync,
) -> Vec<Result<Reply>> {
    let numbered: Vec<_> = requests.iter().enumerate().collect();
    concurrently(&numbered, threads, |&(position, request)| {
        let reply = ask(request.input);
        heard(position, &reply);
        reply
    })
}

/// Lays the user's `parameters` over a request's body. A `null` removes a field.
pub(super) fn overlay(
    body: &mut serde_json::Value,
    parameters: &serde_json::Map<String, serde_json::Value>,
) {
    let Some(fields) = body.as_object_mut() else { return };
    for (name, value) in parameters {
        match (fields.get_mut(name), value) {
            (_, serde_json::Value::Null) => drop(fields.shift_remove(name)),
            (Some(inner @ serde_json::Value::Object(_)), serde_json::Value::Object(more)) => {
                overlay(inner, more)
            }
            _ => drop(fields.insert(name.clone(), value.clone())),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn work_is_shared_among_the_threads_and_comes_back_in_order() {
        // It opens only when four calls are under way at once.
        let barrier = std::sync::Barrier::new(4);
        let doubled = concurrently(&[1, 2, 3, 4, 5, 6, 7, 8], 4, |number| {
            barrier.wait();
            2 * number
        });
        assert_eq!(doubled, [2, 4, 6, 8, 10, 12, 14, 16]);
    }

    #[test]
    fn parameters_add_replace_and_remove_at_any_depth() {
        let mut body = json!({"a": 1, "b": {"c": 2, "d": 3}});
        overlay(&mut body, json!({"a": null, "b": {"c": 4}, "e": 5}).as_object().unwrap());
        assert_eq!(body, json!({"b": {"c": 4, "d": 3}, "e": 5}));
    }
}
