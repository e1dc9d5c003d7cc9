//! Elements on their way between files and a client's memory.
