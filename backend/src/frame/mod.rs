//! Stack frames, prologues and epilogues.
