//! Values of which a forked child gets its own.

use once_cell::race::OnceBox;

/// A value for each process that asks for one. Reaching it takes no lock, which a thread that does
/// not exist in a child might hold.
#[derive(Debug)]
pub(crate) struct PerProcess<T>(OnceBox<Entry<T>>);

#[derive(Debug)]
struct Entry<T> {
    process: u32,
    value: T,
    descendants: PerProcess<T>,
}

impl<T> PerProcess<T> {
    pub(crate) const fn new() -> Self {
        Self(OnceBox::new())
    }

    /// This process's value.
    pub(crate) fn get(&self) -> Option<&T> {
        let entry = self.0.get()?;
        if entry.process == std::process::id() {
            Some(&entry.value)
        } else {
            entry.descendants.get()
        }
    }

    /// This process's value, which `make` makes if there is none.
    pub(crate) fn get_or_make<E>(&self, make: impl Fn() -> Result<T, E>) -> Result<&T, E> {
        let process = std::process::id();
        let entry = || Ok(Box::new(Entry { process, value: make()?, descendants: Self::new() }));
        let entry = self.0.get_or_try_init(entry)?;
        if entry.process == process {
            Ok(&entry.value)
        } else {
            entry.descendants.get_or_make(make)
        }
    }
}

impl<T> Drop for PerProcess<T> {
    fn drop(&mut self) {
        // Dropping an ancestor's value would wait for its threads.
        if self.0.get().is_some_and(|entry| entry.process != std::process::id()) {
            std::mem::forget(std::mem::take(&mut self.0));
        }
    }
}
