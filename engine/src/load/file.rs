//! From a rules file to a variant: choosing the section, following its parents, compiling.

use std::collections::HashMap;

use super::catalogue::{self, built_in_names};
use super::compile::compile;
use super::diagnostics::{Diagnostic, MAX_FAULTS_SHOWN, Report};
use crate::definition::ini::{self, Ini, Section};
use crate::definition::{
    Definition, Fault, Labels, RulesError, Token, UNKNOWN_LETTER, UnsupportedKey, apply, decode,
    nearest,
};
use crate::notation::{NotationError, pgn};
use crate::rules::Conflict;
use crate::{AnyRules, Bitboard, Variant};

pub const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_ANCESTORS: usize = 64;

/// The sections that are searched for a misspelt parent, so that a file is checked in linear time.
const MAX_SUGGESTED_PARENTS: usize = 500;

/// A `variants.ini` file, decoded and cut into sections, from which variants can be loaded.
pub struct RulesFile {
    pub(super) path: String,
    pub(super) text: String,
    pub(super) line_starts: Vec<usize>,
    pub(super) ini: Ini,
    pub(super) is_built_in: bool,
    /// The sections that have each name.
    places: HashMap<String, Vec<usize>>,
}

impl RulesFile {
    /// Decodes a file's bytes and cuts them into sections. `path` is used only in messages.
    pub fn new(path: &str, bytes: &[u8]) -> Result<Self, RulesError> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(RulesError(format!("error: {path}: a rules file is at most 1 MiB")));
        }
        let text = decode(bytes);
        if text.contains('\0') {
            return Err(RulesError(format!("error: {path}: this is not a text file")));
        }
        Ok(Self::from_text(path, text))
    }

    pub(super) fn from_text(path: &str, text: String) -> Self {
        let (ini, mut places) = (ini::parse(&text), HashMap::<_, Vec<_>>::new());
        for (index, section) in ini.sections.iter().enumerate() {
            places.entry(section.name.text.clone()).or_default().push(index);
        }
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { path: path.to_owned(), ini, text, line_starts, places, is_built_in: false }
    }

    /// The text as it was decoded.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn place_of(&self, name: &str) -> Option<usize> {
        self.places.get(name).map(|places| places[0])
    }

    /// A warning for each line of a section that Fairy-Stockfish would read otherwise than Agoge does.
    pub fn misreadings(&self, name: &str) -> Vec<String> {
        self.misread_lines(name).map(|warning| warning.rendered).collect()
    }

    fn misread_lines(&self, name: &str) -> impl Iterator<Item = Diagnostic> {
        let faults =
            self.place_of(name).into_iter().flat_map(|at| &self.ini.sections[at].misreadings);
        faults.take(MAX_FAULTS_SHOWN).map(|fault| Diagnostic::new(self, fault, false))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ini.sections.iter().map(|section| section.name.text.as_str())
    }

    /// Loads the named section, or the only one. Faults in unrelated sections do not matter.
    pub fn variant(&self, name: Option<&str>) -> Result<Variant, RulesError> {
        let mut report = Report::default();
        self.load(name, &mut report).ok_or_else(|| report.into_error())
    }

    /// Loads a section as [`RulesFile::variant`] does, and gives all that is wrong with it, the errors first.
    pub fn diagnose(&self, name: Option<&str>) -> (Option<Variant>, Vec<Diagnostic>) {
        let mut report = Report::default();
        let variant = self.load(name, &mut report);
        let misread = name.into_iter().flat_map(|name| self.misread_lines(name));
        (variant, report.errors.into_iter().chain(report.warnings).chain(misread).collect())
    }

    fn load(&self, name: Option<&str>, report: &mut Report) -> Option<Variant> {
        match self.choose(name) {
            Ok(index) => return self.compile(index, report),
            Err(cause) => report.errors.push(Diagnostic::of_the_whole(cause, true)),
        }
        if self.ini.sections.is_empty() {
            self.ini.strays.iter().take(1).for_each(|stray| report.error(self, stray));
        }
        None
    }

    pub(super) fn compile(&self, index: usize, report: &mut Report) -> Option<Variant> {
        let (section, mut lineage) = (&self.ini.sections[index], Vec::new());
        let definition = self.define(index, &mut lineage, report);
        report.errors.extend(report.unsupported.drain(..).map(|(_, error)| error));
        let definition = definition?;
        let locate = |conflict: &Conflict| {
            let entry = lineage.iter().find_map(|&at| self.ini.sections[at].entry(conflict.key));
            let message = format!("{}: {}", conflict.key, conflict.message);
            Fault::new(entry.map_or(&section.name, |entry| &entry.value), message)
        };
        let sound = report.errors.is_empty();
        let compiled = if definition.board().area() <= u64::CAPACITY {
            compile(definition).map(|(rules, warnings)| (AnyRules::Narrow(rules), warnings))
        } else if definition.board().area() <= u128::CAPACITY {
            compile(definition).map(|(rules, warnings)| (AnyRules::Wide(rules), warnings))
        } else {
            compile(definition).map(|(rules, warnings)| (AnyRules::Widest(rules), warnings))
        };
        match compiled {
            Ok((rules, warnings)) if sound => {
                warnings.iter().for_each(|warning| report.warning(self, &locate(warning)));
                let warnings =
                    report.warnings.iter().map(|warning| warning.rendered.clone()).collect();
                Some(Variant { name: section.name.text.clone(), rules, warnings })
            }
            Ok(_) => None,
            Err(conflicts) => {
                conflicts.iter().for_each(|conflict| report.error(self, &locate(conflict)));
                None
            }
        }
    }

    fn choose(&self, name: Option<&str>) -> Result<usize, String> {
        let path = &self.path;
        let some_names = || {
            let mut names: Vec<_> = self.names().take(12).collect();
            names.extend((self.ini.sections.len() > names.len()).then_some("..."));
            names.join(", ")
        };
        Err(match (name, self.ini.sections.len()) {
            (_, 0) => format!("{path} has no section such as [mygame:chess]"),
            (None, 1) => return Ok(0),
            (None, count) => {
                format!("{path} has {count} variants ({}): choose one as {path}:NAME", some_names())
            }
            (Some(name), _) => match self.place_of(name) {
                Some(index) => return Ok(index),
                None => match nearest(name, self.names()) {
                    Some(near) => format!("{path} has no variant `{name}`. Did you mean `{near}`?"),
                    None => format!("{path} has no variant `{name}`. It has: {}", some_names()),
                },
            },
        })
    }

    /// Applies a section on top of its ancestors, adding each to `lineage`, youngest first.
    /// Gives `None` when a parent is missing, since nothing after that could be trusted.
    pub(super) fn define(
        &self,
        index: usize,
        lineage: &mut Vec<usize>,
        report: &mut Report,
    ) -> Option<Definition> {
        let section = &self.ini.sections[index];
        lineage.push(index);
        if index == 0 {
            self.ini.strays.iter().for_each(|stray| report.error(self, stray));
        }
        if let Some(duplicate) = self.duplicate_name(section) {
            let message = format!("a second section is named `{}`", duplicate.text);
            report.error(self, &Fault::new(duplicate, message));
        }
        let inherited = match &section.parent {
            None => Some(Definition::default()),
            Some(parent) => self.inherit(parent, index, lineage, report),
        };
        let Some(mut definition) = inherited else {
            let findings = apply(section, &mut Definition::default());
            let certain = findings.errors.iter().filter(|f| !f.message.contains(UNKNOWN_LETTER));
            certain.for_each(|fault| report.error(self, fault));
            report.switch(self, &findings.unsupported);
            return None;
        };
        let findings = apply(section, &mut definition);
        findings.errors.iter().for_each(|fault| report.error(self, fault));
        findings.warnings.iter().for_each(|fault| report.warning(self, fault));
        report.switch(self, &findings.unsupported);
        Some(definition)
    }

    /// The name of the second section that is named as this one is, if there are two.
    fn duplicate_name(&self, section: &Section) -> Option<&Token> {
        Some(&self.ini.sections[*self.places.get(&section.name.text)?.get(1)?].name)
    }

    /// The definition that a section inherits. Its parent is an earlier section, else a built-in
    /// variant, else a later section.
    fn inherit(
        &self,
        parent: &Token,
        child: usize,
        lineage: &mut Vec<usize>,
        report: &mut Report,
    ) -> Option<Definition> {
        let name = parent.text.as_str();
        let section = self.place_of(name);
        if section.is_none_or(|index| index >= child) {
            if let Some(file) = built_in_file(name) {
                return file.define(0, &mut Vec::new(), report);
            } else if section.is_none()
                && let Some((definition, keys)) = unsupported_parent(name)
            {
                for key in keys {
                    let fault = Fault::new(parent, format!("the parent {}", needs(name, key.name)));
                    let help = format!("`{} = {}` plays it without that rule", key.name, key.off);
                    report.switch(self, &[(key, Some(fault.help(help)))]);
                }
                return Some(definition);
            }
        }
        let fault = match section {
            Some(index) if lineage.contains(&index) => {
                Fault::new(parent, format!("`{name}` inherits from itself"))
            }
            Some(_) if lineage.len() > MAX_ANCESTORS => {
                Fault::new(parent, format!("a variant has at most {MAX_ANCESTORS} ancestors"))
            }
            Some(index) => return self.define(index, lineage, report),
            None => match why_unsupported(name) {
                Some(cause) => Fault::new(parent, format!("the parent {cause}")),
                None => {
                    let own = self.ini.sections[child].name.text.as_str();
                    let built_in = built_in_names().map(|name| name as &str);
                    let known = built_in.chain(
                        self.names().filter(|&other| other != own).take(MAX_SUGGESTED_PARENTS),
                    );
                    Fault::new(parent, format!("unknown parent `{name}`"))
                        .suggest(nearest(name, known))
                }
            },
        };
        report.error(self, &fault);
        None
    }
}

fn built_in_file(name: &str) -> Option<RulesFile> {
    let text = catalogue::text(name)?;
    Some(RulesFile {
        is_built_in: true,
        ..RulesFile::from_text(&format!("configs/{name}.ini"), text.to_owned())
    })
}

/// A variant of Fairy-Stockfish's that can only be a parent, and the unsupported rules that it needs.
fn unsupported_parent(name: &str) -> Option<(Definition, Vec<&'static UnsupportedKey>)> {
    let (file, mut report) =
        (RulesFile::from_text("", catalogue::PARENTS.to_owned()), Report::default());
    let definition = file.define(file.place_of(name)?, &mut Vec::new(), &mut report)?;
    Some((definition, report.unsupported.into_iter().map(|(key, _)| key).collect()))
}

fn needs(variant: &str, key: &str) -> String {
    format!("`{variant}` needs the rule `{key}`, which is not supported")
}

/// Why a variant that Fairy-Stockfish has built in is missing here.
fn why_unsupported(name: &str) -> Option<String> {
    let of_a_parent = || Some(unsupported_parent(name)?.1.first()?.name);
    Some(needs(name, catalogue::missing_rule(name).or_else(of_a_parent)?))
}

/// Loads a built-in variant.
pub fn built_in(name: &str) -> Result<Variant, RulesError> {
    // On a command line, `Pawn-One-Square` will do for `pawnonesquare`.
    let plain = |name: &str| name.replace('-', "").to_ascii_lowercase();
    if let Some(file) =
        built_in_names().find(|known| plain(known) == plain(name)).and_then(built_in_file)
    {
        return file.variant(None);
    }
    let cause = why_unsupported(name).unwrap_or_else(|| {
        let hint = nearest(name, built_in_names()).map(|near| format!(" Did you mean `{near}`?"));
        format!("unknown variant `{}`.{}", name.escape_debug(), hint.unwrap_or_default())
    });
    Err(RulesError(format!(
        "error: {cause}\n`agoge variants` lists the built-in ones; a rules file is given as FILE.ini"
    )))
}

impl Variant {
    /// Gives a variant that has no labels those of the built-in one with its name and its rules.
    pub fn label_as_built_in(&mut self) {
        let has_labels = |file: &RulesFile| {
            file.define(0, &mut Vec::new(), &mut Report::default())
                .is_some_and(|twin| twin.labels != Labels::default())
        };
        if self.definition().labels == Labels::default()
            && let Some(Ok(twin)) =
                built_in_file(&self.name).filter(has_labels).map(|file| file.variant(None))
            && twin.hash() == self.hash()
        {
            *self = twin;
        }
    }

    /// Refuses a game whose tags say that it is of another variant.
    pub fn check_is_played_in(&self, game: &pgn::Record) -> Result<(), NotationError> {
        game.check_variant((&self.name, self.hash()), |name| Some(built_in(name).ok()?.hash()))
    }
}
