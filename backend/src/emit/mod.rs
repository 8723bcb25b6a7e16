//! Machine code as GNU assembly.
