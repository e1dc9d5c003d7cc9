//! What the engine asks of Linux alone. On other systems it does without.

#[cfg(target_os = "linux")]
pub(crate) use linux::*;
#[cfg(not(target_os = "linux"))]
pub(crate) use other::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;
    use std::sync::LazyLock;

    const HUGE_PAGE: usize = 2 << 20;

    /// The bytes of memory that the machine, or the container, has.
    pub(crate) fn memory_limit() -> u64 {
        static LIMIT: LazyLock<u64> = LazyLock::new(|| {
            let system = rustix::system::sysinfo();
            let limit = fs::read_to_string("/sys/fs/cgroup/memory.max").unwrap_or_default();
            let installed = (system.totalram as u128 * u128::from(system.mem_unit)) as u64;
            installed.min(limit.trim().parse().unwrap_or(u64::MAX))
        });
        *LIMIT
    }

    #[inline]
    #[allow(unsafe_code)]
    pub(crate) fn advise_huge_pages<T>(memory: &mut [T]) {
        if size_of_val(memory) >= 2 * HUGE_PAGE {
            let start = memory.as_mut_ptr().cast::<u8>();
            let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
            let size = (size_of_val(memory) - skipped) / HUGE_PAGE * HUGE_PAGE;
            let advice = rustix::mm::Advice::LinuxHugepage;
            // SAFETY: the range lies inside `memory`, and this advice changes no content.
            let _only_a_hint =
                unsafe { rustix::mm::madvise(start.add(skipped).cast(), size, advice) };
        }
    }

    /// Whether `path` is on a file system that is known not to be shared with other machines.
    pub(crate) fn is_on_local_disk(path: &Path) -> bool {
        // ext4, XFS, Btrfs, ZFS, tmpfs and overlayfs.
        const KINDS: [u32; 6] =
            [0xef53, 0x5846_5342, 0x9123_683e, 0x2fc1_2fc1, 0x0102_1994, 0x794c_7630];
        rustix::fs::statfs(path).is_ok_and(|system| KINDS.contains(&(system.f_type as u32)))
    }

    /// Another process, of those that this user may inspect, that has `path` open for writing.
    pub(crate) fn other_writer(path: &Path) -> Option<u32> {
        let path = path.canonicalize().ok()?;
        let writes_it = |descriptor: fs::DirEntry| {
            fs::read_link(descriptor.path()).is_ok_and(|target| target == path)
                && descriptor.metadata().is_ok_and(|link| link.permissions().mode() & 0o200 != 0)
        };
        let entries = fs::read_dir("/proc").ok()?.flatten();
        let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
        processes.filter(|&process| process != std::process::id()).find(|process| {
            fs::read_dir(format!("/proc/{process}/fd"))
                .is_ok_and(|list| list.flatten().any(writes_it))
        })
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    use std::path::Path;

    pub(crate) fn memory_limit() -> u64 {
        8 << 30
    }

    pub(crate) fn advise_huge_pages<T>(_: &mut [T]) {}

    pub(crate) fn is_on_local_disk(_: &Path) -> bool {
        false
    }

    pub(crate) fn other_writer(_: &Path) -> Option<u32> {
        None
    }
}
