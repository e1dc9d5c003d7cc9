//! The tests, by the part of the format that they aim at.

mod attributes;
mod chunks;
mod conversions;
mod files;
mod filters;
mod groups;
mod layouts;
mod selections;
mod space;
mod types;
mod virtual_data;
