//! An algorithm written in JavaScript, as a `Protocol`.
