//! `glassc check` finds an error in a yacc file exactly if bison does, and warns of conflicts
//! only if bison does.

use super::generator;
use crate::support::{Folder, Outcome, has_tools, seeds};

#[test]
fn random_files_get_the_verdict_of_bison() {
    if !has_tools(&["bison"]) {
        return;
    }

    let folder = Folder::with(&[]);
    for seed in seeds(0..40) {
        let text = generator::file(seed);
        folder.write("a.y", &text);

        let bison = Outcome::of(folder.command("bison").arg("a.y").env("LC_ALL", "C"), b"");
        let ours = folder.glassc("check a.y");
        let report = format!(
            "seed {seed}:\n{text}\n{}\n{}{}",
            bison.stderr, ours.stdout, ours.stderr
        );
        assert_eq!(ours.status, bison.status, "{report}");

        // bison also warns of the conflicts that single rules expect.
        let has_conflicts = bison.stderr.contains("[-Wconflicts-");
        if bison.status == Some(0) && !text.split("%%").last().unwrap().contains("%expect") {
            assert_eq!(
                ours.stdout.contains("warning[conflict]"),
                has_conflicts,
                "{report}"
            );
        }
    }
}
