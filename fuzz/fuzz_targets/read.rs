#![no_main]

h5x_fuzz::target!(READ, in_place);
