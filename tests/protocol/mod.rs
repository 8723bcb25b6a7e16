//! What the server owes a client.

mod transport;
