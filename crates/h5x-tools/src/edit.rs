//! Small changes to a file where it lies, made all together or not at all.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use h5x_core::format::LinkTarget;
use h5x_core::{
    CopyHooks, CopyOptions, CreateOptions, Error, ErrorKind, File, Group, GroupOptions,
    OpenOptions, Result, Url, printable,
};

use crate::{invalid, names, nearest};

/// What to do about missing groups on the way to a new link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Parents {
    /// They are an error.
    #[default]
    Require,
    /// They are created.
    Create,
}

/// Commits what `change` does to the file at `path`, unless it fails.
pub fn edit(path: &Path, change: impl FnOnce(&Group) -> Result<()>) -> Result<()> {
    commit(&File::edit(path, &OpenOptions::default())?, change)
}

/// Like [`edit`], but a missing file is created with `settings`, and removed again after an error.
pub fn edit_or_create(
    path: &Path,
    settings: CreateOptions,
    change: impl FnOnce(&Group) -> Result<()>,
) -> Result<()> {
    match File::edit(path, &OpenOptions::default()) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let file = File::create(path, &CreateOptions { replace: false, ..settings })?;
            // After this first commit, a killed process leaves a file that the next run can open.
            let changed = commit(&file, |root| file.flush().and_then(|()| change(root)));
            // An object in a bucket has not appeared.
            let has_appeared = Url::of(path).is_none_or(Url::is_editable);
            changed.inspect_err(|_| drop(has_appeared.then(|| OpenOptions::default().remove(path))))
        }
        opened => commit(&opened?, change),
    }
}

fn commit(file: &File, change: impl FnOnce(&Group) -> Result<()>) -> Result<()> {
    let changed = file.root().and_then(|root| change(&root));
    changed.inspect_err(|_| drop(file.abandon())).and_then(|()| file.close())
}

/// Creates a group at `path`, which must be free.
pub fn make_group(root: &Group, path: &[u8], parents: Parents) -> Result<()> {
    let (holder, name) = place(root, path, parents)?;
    holder.create_group(name, &GroupOptions::default()).map(drop)
}

/// Removes the link at `path`, without following it. A group with members needs `recursive`.
pub fn remove(root: &Group, path: &[u8], recursive: bool) -> Result<()> {
    let (holder, name) = place(root, path, Parents::Require)?;
    if !recursive
        && let Some(link) = holder.link(name)?
        && let LinkTarget::Hard(_) = link.target
        && let Ok(group) = holder.follow(&link)?.into_group()
        && group.iter_links_natively()?.len() > 0
    {
        return Err(group.locate(invalid("the group has members; -r removes them too")));
    }
    holder.unlink(name).map_err(|error| nearest::suggest(&holder, name, error))
}

/// Moves the link at `from` to `to`, which must be free. If that ends in a slash, it names the
/// group into which the link moves.
pub fn rename(root: &Group, from: &[u8], to: &[u8], parents: Parents) -> Result<()> {
    let (old_holder, old_name) = place(root, from, Parents::Require)?;
    let to = if to.ends_with(b"/") { [to, old_name].concat() } else { to.to_vec() };
    let (new_holder, new_name) = place(root, &to, parents)?;
    let moved = old_holder.move_link(old_name, &new_holder, new_name);
    moved.map_err(|error| nearest::suggest(&old_holder, old_name, error))
}

/// The copy of one object, as `h5copy` makes it.
#[derive(Clone, Copy, Debug)]
pub struct CopyJob<'a> {
    /// The file to read.
    pub input: &'a Path,
    /// The object's path in it. A link that leads nowhere is copied as a link.
    pub source: &'a [u8],
    /// The file to change or create, which may be the input.
    pub output: &'a Path,
    /// The copy's path, which must be free.
    pub destination: &'a [u8],
    /// What to do about missing groups on the way there.
    pub parents: Parents,
    /// What the copy includes.
    pub options: CopyOptions,
}

impl CopyJob<'_> {
    /// Makes the copy. `warn` hears of the problems that do not stop it.
    pub fn run(&self, warn: &mut dyn FnMut(Error)) -> Result<()> {
        let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
        // The writer's lock would keep a second handle out.
        let is_same = identity(self.input).is_some_and(|it| Some(it) == identity(self.output));
        if is_same || self.input == self.output {
            return edit(self.input, |root| self.copy(root, root, warn));
        }
        let from = File::open_beside_writer(self.input)?.root()?;
        edit_or_create(self.output, CreateOptions::default(), |to| self.copy(&from, to, warn))
    }

    fn copy(&self, from: &Group, to: &Group, warn: &mut dyn FnMut(Error)) -> Result<()> {
        let source = nearest::open(from, self.source);
        let (holder, name) = place(to, self.destination, self.parents)?;
        let error = match source {
            Ok(object) => {
                return object.copy_to(&holder, name, self.options, &mut Warnings(warn)).map(drop);
            }
            Err(error) => error,
        };
        let dangles = matches!(error.kind(), ErrorKind::NotFound | ErrorKind::WrongKind);
        match from.link(self.source)?.map(|link| link.target) {
            Some(target @ (LinkTarget::Soft(_) | LinkTarget::External { .. })) if dangles => {
                holder.create_link(name, target)
            }
            _ => Err(error),
        }
    }
}

struct Warnings<'a>(&'a mut dyn FnMut(Error));

impl CopyHooks for Warnings<'_> {
    fn keeps_settings(&self) -> bool {
        true
    }

    fn warn(&mut self, warning: Error) {
        (self.0)(warning);
    }
}

/// The group that holds the last name of `path`, and that name. It is never in another file.
fn place<'a>(root: &Group, path: &'a [u8], parents: Parents) -> Result<(Group, &'a [u8])> {
    let mut way: Vec<_> = names(path).collect();
    let Some(last) = way.pop() else {
        return Err(root.locate(invalid("name a path below the root group")));
    };
    let mut holder = root.clone();
    for name in way {
        let next = match parents {
            Parents::Create if holder.link(name)?.is_none() => {
                holder.create_group(name, &GroupOptions::default())?
            }
            _ => nearest::open(&holder, name)?.into_group()?,
        };
        if next.file().id() != root.file().id() {
            let message = format!("\"{}\" leads to another file; name that one", printable(name));
            return Err(holder.locate(invalid(message)));
        }
        holder = next;
    }
    Ok((holder, last))
}
