//! Tests of the built-in filters through the public interface.

mod configuration;
mod damage;
mod deflate;
mod known_answers;
mod round_trip;
mod support;
