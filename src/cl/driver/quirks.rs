//! The known bugs and habits of particular drivers. Each flag says what was observed, and only a driver that has the
//! flag gets the workaround. A driver that is not known here is taken to follow the specification.

/// The workarounds that one device needs.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Quirks {
    /// CPU drivers never refuse an allocation: they take host memory until the system kills the process.
    pub overcommits_memory: bool,
    /// PoCL 7.1 reports success for a launch whose link failed; only its event shows -1. Taken to hold for all CPUs.
    pub hides_failures_in_events: bool,
    /// PoCL 3.1 and 7.1 link a kernel in a child process for each new shape of launch. If that child's status is
    /// lost, 3.1 aborts and 7.1 runs nothing.
    pub links_in_child_process: bool,
    /// PoCL writes to its cache folder at each build and each such link. Without one a build fails with an empty log.
    pub needs_cache_folder: bool,
    /// PoCL 3.1 builds variables at program scope under `-cl-std=CL2.0` without offering them, and reports their size
    /// as 0. They live in a library that stays loaded, which all programs of the same source share.
    pub shares_program_variables: bool,
    /// PoCL-Remote's compiler runs on the server, and can open none of our files.
    pub compiles_elsewhere: bool,
    /// PoCL 3.1 computes `erf()`, `pow()` and others a lane at a time, or slowly.
    pub has_slow_math: bool,
    /// PoCL 3.1 parses a header of 900 KB for each program. That is half of a small program's first build, and most
    /// of a cached one. Defining `_OPENCL_H_` skips it.
    pub parses_all_built_ins: bool,
    /// In a group of one work-item, PoCL 7.1 runs some code twice that follows a loop with barriers, and it adds
    /// barriers to loops that have none. The releases between 3 and 7 have not been tried, and keep the workaround.
    pub repeats_lone_work_items: bool,
    /// PoCL 3.1 has argument info after a link only if the link asks for it too; Intel's runtime refuses the option.
    pub links_with_argument_info: bool,
    /// PoCL 3.1 copies each option into a buffer of 1,024 bytes.
    pub overruns_on_long_options: bool,
    /// PoCL 3.1 claims images on a sub-device, and aborts at the first transfer.
    pub aborts_on_sub_device_images: bool,
    /// When a server is gone, PoCL-Remote 6.0 marks its devices unavailable and waits for it without end. The other
    /// servers then stop answering too, even a release, and stay marked available.
    pub hangs_on_lost_server: bool,
    /// PoCL 3.1 and rusticl 22.3 ignore the origin of a sub-buffer, or of an image of a buffer, in copies and fills.
    pub misplaces_views: bool,
    /// rusticl 22.3 finds a program in Mesa's disk cache by its source and options, and misses a changed include.
    pub caches_stale_includes: bool,
    /// rusticl 22.3 takes a word that is no option for a second input file, and crashes.
    pub crashes_on_stray_words: bool,
    /// rusticl 22.3 compiles OpenCL C 2.0 without offering it, and aborts at a variable of program scope.
    pub aborts_on_opencl_c_2: bool,
    /// rusticl 22.3 miscompiles `?:` between vectors of 64-bit lanes.
    pub miscompiles_vector_selects: bool,
    /// llvmpipe ends the loops of a work-item after 65,535 iterations in all.
    pub cuts_long_loops: bool,
    /// rusticl 22.3 maps a 1D image array from its first layer, whichever was asked for. In a copy with another type
    /// of image it takes rows for layers, and writes past the image.
    pub misplaces_1d_layers: bool,
    /// For an image with `CL_MEM_USE_HOST_PTR`, rusticl 22.3 pads the rows and overruns it, and NVIDIA 580 gives
    /// wrong pixels when it has pitches.
    pub misreads_host_images: bool,
    /// rusticl 22.3 returns from a blocking command while earlier ones still count as running.
    pub retires_commands_late: bool,
    /// rusticl 22.3 knows a mapped pointer only once the map has run, and until then refuses its unmap.
    pub refuses_early_unmaps: bool,
    /// rusticl 22.3 gives every command the times 0, 1, 2 and 3.
    pub has_false_timestamps: bool,
    /// NVIDIA 580 reports 256 work-items for every kernel and rusticl 22.3 reports 32. Both run groups of 1,024.
    /// Mesa 25 holds a kernel to the figure that it reports.
    pub understates_work_group_size: bool,
    /// NVIDIA 580 reports 48 KB of local memory, runs an array of 224 KB, and refuses what it cannot run. llvmpipe
    /// reports 32 KB, and allocates what a launch asks for. PoCL 3.1 aborts past its figure.
    pub understates_local_memory: bool,
    /// NVIDIA 580 copies a 1D image array to or from anything else only a layer at a time, and only with an image.
    pub copies_1d_arrays_by_layer: bool,
    /// NVIDIA 580 crashes on releasing a sub-buffer after another that overlaps it was written.
    pub crashes_on_overlapping_sub_buffers: bool,
    /// NVIDIA 580 crashes, then or later, if a migrated buffer has or gets a sub-buffer.
    pub crashes_after_migration: bool,
    /// Asked for argument info, NVIDIA 580 compiles a kernel without parameters to code that its assembler refuses.
    pub fails_parameterless_kernels: bool,
    /// NVIDIA 580 builds variables at program scope without offering them, and does not report their size. Its binary
    /// is PTX, which declares them.
    pub hides_program_variables: bool,
    /// NVIDIA 580 compiles PTX within OpenCL C, which is the only way to its tensor cores.
    pub takes_ptx: bool,
}

impl Quirks {
    /// Chooses the flags from a device's `CL_PLATFORM_NAME`, `CL_DEVICE_VERSION` and `CL_DRIVER_VERSION`.
    pub(in crate::cl) fn of(platform: &str, device_version: &str, driver_version: &str, is_cpu: bool) -> Self {
        let major = driver_version.split('.').next().and_then(|major| major.parse::<u32>().ok());
        // A version that cannot be read counts as old, and so keeps the workarounds.
        let is_before = |release| major.is_none_or(|major| major < release);
        let is_remote = device_version.contains("pocl-remote");
        let general = Self { overcommits_memory: is_cpu, hides_failures_in_events: is_cpu, ..Self::default() };
        match platform {
            "Portable Computing Language" => Self {
                links_in_child_process: is_cpu,
                needs_cache_folder: is_cpu && !is_remote,
                shares_program_variables: is_before(4),
                compiles_elsewhere: is_remote,
                has_slow_math: is_cpu,
                parses_all_built_ins: is_cpu && major == Some(3),
                repeats_lone_work_items: is_cpu && major != Some(3),
                links_with_argument_info: true,
                overruns_on_long_options: true,
                aborts_on_sub_device_images: true,
                hangs_on_lost_server: is_remote,
                misplaces_views: is_before(7),
                ..general
            },
            // The releases between 22.3 and 25 have not been tried, and keep the workarounds.
            "rusticl" => Self {
                misplaces_views: is_before(25),
                caches_stale_includes: true,
                crashes_on_stray_words: true,
                aborts_on_opencl_c_2: is_before(25),
                miscompiles_vector_selects: is_before(25),
                cuts_long_loops: is_cpu,
                misplaces_1d_layers: is_before(25),
                misreads_host_images: true,
                retires_commands_late: true,
                refuses_early_unmaps: is_before(25),
                has_false_timestamps: is_before(25),
                understates_work_group_size: is_before(25),
                understates_local_memory: is_cpu,
                ..general
            },
            "NVIDIA CUDA" => Self {
                understates_work_group_size: true,
                understates_local_memory: true,
                misreads_host_images: true,
                copies_1d_arrays_by_layer: true,
                crashes_on_overlapping_sub_buffers: true,
                crashes_after_migration: true,
                fails_parameterless_kernels: true,
                hides_program_variables: true,
                takes_ptx: true,
                ..general
            },
            _ => general,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_gpu_gets_no_workaround() {
        let quirks = Quirks::of("AMD Accelerated Parallel Processing", "OpenCL 2.0", "3635.0 (HSA1.1,LC)", false);
        assert_eq!(quirks, Quirks::default());
    }

    #[test]
    fn a_fixed_release_loses_its_workaround() {
        let misplaces =
            |version| Quirks::of("Portable Computing Language", "OpenCL 3.0", version, true).misplaces_views;
        assert_eq!(["3.1+debian", "7.1", "unknown"].map(misplaces), [true, false, true]);
    }
}
