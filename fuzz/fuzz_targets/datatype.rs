#![no_main]

h5x_fuzz::target!(DATATYPE);
