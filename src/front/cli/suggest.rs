//! `checklist suggest`.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::outputs::{self, JsonFlag};
use super::{Outcome, console};
use crate::base::error::{Error, Result};
use crate::base::text::{counted, visible};
use crate::cases::template::{self, Masking, Scope, Slots, Suggestion};
use crate::io::source::write_whole;
use crate::io::yaml::{Node, Value};
use crate::model::{Caching, MaskedModel, Settings};
use crate::pipeline::suite::{Aiding, Loading, Wording};

/// With a template, `--like` ranks this many neighbours by how they fit it, or twice `--top`.
const LEAST_NEIGHBOURS: usize = 60;
/// The shipped pack that lends a template its `thing`, `good` and `bad`.
const LENDER: &str = "vocabulary";

/// Finds words for a lexicon with a masked language model
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  checklist suggest \"The {thing} was {mask}.\" --lexicon thing=flight,seat,crew\n  \
    checklist suggest \"It was {a:mask} flight.\" --like awful --save bad\n  checklist suggest --like luggage"
)]
pub(super) struct Suggest {
    /// A template with `{mask}` where the words go
    #[arg(required_unless_present = "like")]
    template: Option<String>,
    /// Keeps to the neighbours of these words
    #[arg(long, value_name = "WORD", value_delimiter = ',')]
    like: Vec<String>,
    /// How many words to give [default: 20]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    /// Defines a lexicon for the template; may be repeated
    #[arg(long, value_name = "NAME=WORD,WORD")]
    lexicon: Vec<String>,
    /// Takes the lexicons and the `mask` of this suite or pack
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,
    /// Lets that suite read any file
    #[arg(long, requires = "suite")]
    trust: bool,
    /// The masked language model: hf:ID or a folder [default: hf:distilbert/distilbert-base-uncased]
    #[arg(long, value_name = "SPEC", help_heading = "Model")]
    model: Option<String>,
    /// Neither reads nor keeps cached answers
    #[arg(long, help_heading = "Model")]
    no_cache: bool,
    /// Writes the words as a lexicon, to NAME.txt, or to NAME.yaml for several masks
    #[arg(long, value_name = "NAME", help_heading = "Output")]
    save: Option<PathBuf>,
    /// Lets `--save` replace a file
    #[arg(long, requires = "save", help_heading = "Output")]
    force: bool,
    #[command(flatten)]
    json: JsonFlag,
}

impl Suggest {
    pub fn execute(self) -> Result<Outcome> {
        let mut aiding = Aiding { watcher: console::interruptible_watcher(), ..Aiding::default() };
        if self.no_cache {
            aiding.settings.cache = Caching::Off;
        }
        let template = self.template.as_deref().map(|text| Node::of_argument("the template", text));
        let (slots, masks) =
            template.as_ref().map(template::tag_names).transpose()?.unwrap_or_default();
        self.check_masks(template.as_ref(), masks)?;
        let saved = self.save.as_deref().map(|name| self.destination(name, masks)).transpose()?;
        let destinations = [("--save", saved.as_deref()), ("--json", self.json.path())];
        let destinations = destinations.into_iter().filter_map(|(flag, path)| Some((flag, path?)));
        outputs::check(destinations, self.suite.as_deref())?;

        let loading = Loading { trusted: self.trust, aiding: aiding.clone(), ..Loading::default() };
        let lent = Wording::of_pack(LENDER, &loading)?;
        let own = self.suite.as_deref().map(|path| Wording::of_file(path, &loading)).transpose()?;
        let scope = self.scope(&slots, own.as_ref(), &lent)?;
        let wording = own.unwrap_or(lent);
        let model = match &self.model {
            Some(spec) => {
                let settings = Settings { spec: spec.clone(), ..aiding.settings };
                Arc::new(MaskedModel::new(settings, &aiding.watcher)?)
            }
            None => wording.model,
        };
        let top = self.top.map_or(wording.top, NonZeroUsize::get);
        let found = match &template {
            Some(template) => self.fill(template, &scope, &model, top)?,
            None => (model.neighbours(&self.like, top)?.into_iter())
                .map(|(word, score)| Suggestion { words: vec![word], score })
                .collect(),
        };
        console::clear();

        if let Some(path) = &saved {
            save(path, &found)?;
        }
        let measure = if template.is_some() { "probability" } else { "similarity" };
        let listed = found.iter().map(|one| json!({"words": one.words, measure: one.score}));
        let summary = json!({"model": model.spec(), "template": self.template, "like": self.like,
            "suggestions": listed.collect::<Vec<_>>(), "saved": saved.as_ref().map(|path| path.to_string_lossy())});
        self.json.write(&summary, || table(&found, measure))?;
        if let Some(path) = &saved {
            console::notice(&advice(path, &found));
        }
        Ok(Outcome::Fine)
    }

    fn check_masks(&self, template: Option<&Node>, masks: usize) -> Result<()> {
        match (template, masks) {
            (Some(template), 0) => Err(template
                .error("the template has no `{mask}`")
                .with_help("put one where the words go, as in \"The flight was {mask}.\"")),
            (Some(template), 2..) if !self.like.is_empty() => Err(template
                .error("`--like` is about one word, and the template has several masks")
                .with_help("keep one `{mask}`")),
            _ => Ok(()),
        }
    }

    /// The file that `--save NAME` means.
    fn destination(&self, name: &Path, masks: usize) -> Result<PathBuf> {
        let path = match name.extension().map(|ending| ending.to_str().unwrap_or_default()) {
            None => name.with_extension(if masks > 1 { "yaml" } else { "txt" }),
            Some("yaml" | "yml") => name.to_owned(),
            Some("txt") if masks <= 1 => name.to_owned(),
            Some(_) => {
                let message = format!("these words cannot be saved as `{}`", name.display());
                let help = "give a name with no ending, or one that ends in `.yaml`";
                return Err(Error::input(message).with_help(help));
            }
        };
        template::checked_name(&Node::of_argument("--save", &lexicon_name(&path)))?;
        if path.exists() && !self.force {
            return Err(Error::input(format!("`{}` is there already", path.display()))
                .with_help("choose another name, or pass `--force` to replace it"));
        }
        Ok(path)
    }

    /// The shipped lexicons, the suite's and those of `--lexicon`; and the lender's for any other slot.
    fn scope(&self, slots: &[String], own: Option<&Wording>, lent: &Wording) -> Result<Scope> {
        let definition = |argument: &String| {
            let node = |text: &str| Node::of_argument("--lexicon", text.trim());
            let Some((name, words)) = argument.split_once('=') else {
                return Err(node(argument)
                    .error("the lexicon has no name")
                    .with_help("write it as `thing=flight,seat`"));
            };
            let words = words.split(',').filter(|word| !word.trim().is_empty()).map(node);
            Ok((node(name), Node { value: Value::List(words.collect()), ..node(argument) }))
        };
        let definitions = self.lexicon.iter().map(definition).collect::<Result<Vec<_>>>()?;
        if let Some(own) = own {
            console::notices(&own.notices);
            return own.scope.define_shipped(&definitions);
        }
        let given = Scope::shipped().define_shipped(&definitions)?;
        for name in slots.iter().filter(|name| given.get(name).is_none()) {
            if let Some(lexicon) = lent.scope.get(name) {
                let some = lexicon.words().take(3).collect::<Vec<_>>().join(", ");
                console::notice(&format!(
                    "`{{{name}}}` is that of the pack `{LENDER}` ({some}, …); give your own with `--lexicon {name}=A,B` or `--suite`"
                ));
            }
        }
        Ok(lent.scope.with_nearest_of(&given))
    }

    fn fill(
        &self,
        template: &Node,
        scope: &Scope,
        model: &Arc<MaskedModel>,
        top: usize,
    ) -> Result<Vec<Suggestion>> {
        let mut among = None;
        if !self.like.is_empty() {
            let near = model.neighbours(&self.like, top.saturating_mul(2).max(LEAST_NEIGHBOURS))?;
            among = Some(near.into_iter().map(|(word, _)| word).collect());
        }
        let scope = scope.with_masking(Masking { model: model.clone(), top, among });
        Ok(Slots::new(&scope, None).fill_masks(&[template], &[], true)?.to_vec())
    }
}

fn lexicon_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Words are letters and digits, so they need no quotes in YAML.
fn save(path: &Path, found: &[Suggestion]) -> Result<()> {
    let is_yaml = path.extension().is_some_and(|ending| ending != "txt");
    write_whole(path, |out| {
        found.iter().try_for_each(|Suggestion { words, .. }| match &words[..] {
            [word] => writeln!(out, "{}{word}", if is_yaml { "- " } else { "" }),
            words => writeln!(out, "- [{}]", words.join(", ")),
        })
    })
}

fn advice(path: &Path, found: &[Suggestion]) -> String {
    let (name, masks) = (lexicon_name(path), found.first().map_or(1, |first| first.words.len()));
    let slots: Vec<_> = match masks {
        1 => vec![format!("{{{name}}}")],
        _ => (0..masks).map(|mask| format!("{{{name}[{mask}]}}")).collect(),
    };
    format!(
        "saved {} to `{}`. Delete those that you do not mean, put this in a suite, and write {} in its templates:\n\
         lexicons:\n  {name}: {{file: {}}}",
        counted(found.len(), "line"),
        path.display(),
        slots.join(" and "),
        json!(path.to_string_lossy()),
    )
}

fn table(found: &[Suggestion], measure: &str) -> String {
    let mut table = format!("{measure}  word\n");
    for Suggestion { words, score } in found {
        let score = if *score < 1e-4 { format!("{score:.1e}") } else { format!("{score:.4}") };
        let (width, words) = (measure.len(), words.join(", "));
        writeln!(table, "{score:>width$}  {}", visible(&words)).expect("a string takes any text");
    }
    table
}
