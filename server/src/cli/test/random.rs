//! Tests a random program against the interpreter. One that fails is kept, with its `.out` file.

use std::path::Path;

use glassc_syntax::Text;

use super::record::{Record, Verdict};
use super::tester::Tester;
use crate::cli::case::{Case, expected_of, finding_of, usual_rules};
use crate::cli::{Failure, Program, write_atomically};
use crate::config::{DialectName, Settings};
use crate::judge::{Mishap, generate};
use crate::run::cleanup::PrivateFolder;

impl Tester<'_> {
    pub(super) fn test_random(&self, seed: u64, record: &mut Record) -> Result<Verdict, Mishap> {
        let args = self.args;
        let text = generate(seed, args.level);
        let file_name = format!("{}-{seed}.sy", args.level);
        record.name = args.keep.join(&file_name);

        let folder = PrivateFolder::new("glassc-random")?;
        let mut case = Case {
            name: record.name.clone(),
            file: folder.path().join(&file_name),
            flags: args.flags.clone(),
            input: Vec::new(),
        };
        case.flags.dialect = Some(DialectName::Sysy);
        std::fs::write(&case.file, &text)?;

        // No setting changes what a random program means.
        let program = Program::with_settings(
            &case.name,
            Text::new(text.clone()),
            Settings::default(),
            &[],
        );
        let limits = args.trial.limits();
        let reference = case.run_fairly(&program, usual_rules(limits));
        let reference = reference.map_err(|objection| finding_of(objection, limits))?;

        let limits = args.trial.limits_after(reference.steps);
        let expected = expected_of(reference);
        let outcome = self.test_compiler(&case, &expected, limits, record);

        if let Err(Mishap::Test(_)) = outcome
            && let Err(Failure::Usage(message)) =
                keep(&args.keep, &case.name, &text, &expected.transcript)
        {
            return Err(Mishap::Call(message));
        }
        outcome
    }
}

fn keep(folder: &Path, path: &Path, text: &str, transcript: &[u8]) -> Result<(), Failure> {
    std::fs::create_dir_all(folder)
        .map_err(|error| Failure::Usage(format!("cannot make {}: {error}", folder.display())))?;

    write_atomically(path, text.as_bytes())?;
    write_atomically(&path.with_extension("out"), transcript)
}
