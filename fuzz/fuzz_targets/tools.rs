#![no_main]

h5x_fuzz::target!(TOOLS, in_place);
