#![no_main]

h5x_fuzz::target!(EDIT, in_place);
