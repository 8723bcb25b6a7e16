//! What the server owes a client.

mod capabilities;
mod files;
mod freshness;
mod grammars;
mod index;
mod large_files;
mod life_cycle;
mod projects;
mod random_session;
mod settings;
mod targets;
mod transport;
