//! Asks the compiler what a source's aliases and structs stand for, since a driver reports only their names.
//!
//! A probe is the same source with one more kernel, which writes the answers. It runs when an answer is first needed,
//! and the program keeps them. A program from a binary or a link has no source to ask about.

use super::argument::Argument;
use super::kernel::Kernel;
use super::object::Program;
use super::preprocessor::is_self_contained;
use super::probe_source::{CachedLayout, Layout, ProbeSource, built_in};
use super::signature::{Parameter, ParameterKind};
use crate::cl::device::Device;
use crate::cl::driver::{Result, sys::*};
use crate::cl::memory::Mem;
use crate::cl::queue::Queue;
use crate::os;
use crate::types::Type;
use std::collections::HashMap;
use std::ptr::{null, null_mut};
use std::rc::Rc;

/// The most layouts that a program remembers. A worker's program could otherwise meet ever more structs.
const MAX_LAYOUTS: usize = 64;

/// The outcome of a probe. The error is the compiler's log, if the probe did not build.
type ProbeOutcome<T> = std::result::Result<T, String>;

impl Program {
    /// Returns one parameter for each way that the program's kernels use an alias: by value, or through a pointer.
    pub(super) fn alias_uses(self: &Rc<Self>) -> Result<Vec<Parameter>> {
        if let Some(uses) = &self.state.borrow().probe_cache.uses {
            return Ok(uses.clone());
        }
        let kernels = Kernel::all(self)?;
        let parameters = kernels.iter().flat_map(|kernel| &kernel.parameters);
        let mut uses: Vec<_> = parameters.filter(|parameter| parameter.alias().is_some()).cloned().collect();
        uses.sort_by(|a, b| a.type_name.cmp(&b.type_name));
        uses.dedup_by(|a, b| a.type_name == b.type_name);
        self.state.borrow_mut().probe_cache.uses = Some(uses.clone());
        Ok(uses)
    }

    /// Returns the built-in type that an alias stands for, if any. An enum stands for an integer.
    pub(super) fn built_in_behind(self: &Rc<Self>, alias: &str) -> Result<Option<&'static str>> {
        if alias.starts_with("struct ") || alias.starts_with("union ") {
            return Ok(None);
        }
        let has_probed = self.state.borrow().probe_cache.built_ins.is_some();
        if !has_probed && self.run_probe(ProbeSource::default())?.is_err() {
            // Remember that the compiler cannot say, so that it is not asked again.
            self.state.borrow_mut().probe_cache.built_ins = Some(Default::default());
        }
        let state = self.state.borrow();
        let Some(built_ins) = &state.probe_cache.built_ins else { return Ok(None) };
        Ok(built_ins.get(alias).copied())
    }

    /// Returns an alias's size, and how it differs from a `stated` struct, or `None` if the compiler cannot say. Fields
    /// are matched by name, and those that the source's struct lacks by position.
    pub(super) fn layout_of(self: &Rc<Self>, alias: &str, stated: Option<&Type>) -> Result<Option<Layout>> {
        for cached in &self.state.borrow().probe_cache.layouts {
            if cached.alias == alias && cached.stated.as_ref() == stated {
                return Ok(cached.layout.clone());
            }
        }
        let layout = self.find_layout(alias, stated)?;
        let layouts = &mut self.state.borrow_mut().probe_cache.layouts;
        layouts.truncate(MAX_LAYOUTS - 1);
        layouts.insert(0, CachedLayout { alias: alias.into(), stated: stated.cloned(), layout: layout.clone() });
        Ok(layout)
    }

    /// Probes a layout. A probe that names a field which the source's struct lacks does not build, so each further try
    /// names fewer: first all that the source mentions, then those that the log did not reject, and then none.
    fn find_layout(self: &Rc<Self>, alias: &str, stated: Option<&Type>) -> Result<Option<Layout>> {
        let log = match self.probe_layout(alias, stated, &|field| self.may_mention(field))? {
            Ok(layout) => return Ok(Some(layout)),
            Err(log) => log,
        };
        if stated.is_none() {
            return Ok(None);
        }
        let may_exist = |field: &str| self.may_mention(field) && !log.contains(&format!("named '{field}'"));
        if let Ok(layout) = self.probe_layout(alias, stated, &may_exist)? {
            return Ok(Some(layout));
        }
        Ok(self.probe_layout(alias, stated, &|_| false)?.ok())
    }

    /// Probes a layout once. The fields that are `is_asked` are compared by name, and the others by position.
    fn probe_layout(
        self: &Rc<Self>,
        alias: &str,
        stated: Option<&Type>,
        is_asked: &dyn Fn(&str) -> bool,
    ) -> Result<ProbeOutcome<Layout>> {
        let mut probe = ProbeSource::default();
        let size_index = probe.ask_layout(alias, stated, is_asked);
        let (probe, answers) = match self.run_probe(probe)? {
            Ok(answered) => answered,
            Err(log) => return Ok(Err(log)),
        };
        let mut layout = probe.layout(&answers, size_index, stated);
        if layout.difference.is_none() && !probe.other_fields.is_empty() {
            let (kernel, count) = ProbeSource::sampling(alias, layout.size);
            // A struct that holds a pointer cannot be sampled.
            let samples = self.build_and_run(&kernel, count)?.unwrap_or_default();
            layout.difference = probe.other_fields.iter().find_map(|field| field.difference(&samples));
        }
        Ok(Ok(layout))
    }

    /// Returns whether `word` may occur in the source or its includes. Asking only about such fields avoids a probe
    /// that cannot compile, which some drivers announce on stderr.
    fn may_mention(&self, word: &str) -> bool {
        let options = &self.state.borrow().options;
        let source = self.origin.source().unwrap_or_default();
        let is_in_snapshot = options.snapshots.iter().any(|file| has_identifier(&file.text, word));
        if is_in_snapshot || has_identifier(source, word) || has_identifier(options.directives.as_bytes(), word) {
            return true;
        }
        // Without snapshots, the compiler may read files that we have not seen.
        options.snapshots.is_empty() && !(is_self_contained(source) && options.are_self_contained())
    }

    /// Runs a probe, and returns it with its answers. The program's first probe also asks which built-in
    /// type each alias stands for, and stores that.
    fn run_probe(self: &Rc<Self>, mut probe: ProbeSource) -> Result<ProbeOutcome<(ProbeSource, Vec<u64>)>> {
        if self.origin.source().is_none() {
            return Ok(Err(String::new()));
        }
        let is_first = self.state.borrow().probe_cache.built_ins.is_none();
        let uses = if is_first { self.alias_uses()? } else { Vec::new() };
        let mut alias_questions = Vec::new();
        for alias in uses.iter().filter_map(Parameter::alias) {
            alias_questions.push((alias, probe.ask_built_in(alias)));
        }
        let answers = match self.build_and_run(&probe.source(), probe.count())? {
            Ok(answers) => answers,
            Err(log) => return Ok(Err(log)),
        };
        if is_first {
            let mut built_ins = HashMap::new();
            for (alias, index) in alias_questions {
                if let Some(name) = built_in(answers[index]) {
                    built_ins.insert(alias.to_owned(), name);
                }
            }
            self.state.borrow_mut().probe_cache.built_ins = Some(built_ins);
        }
        Ok(Ok((probe, answers)))
    }

    /// Builds the source with a probe's `kernel` after it, runs that kernel, and returns its `count` answers.
    fn build_and_run(&self, kernel: &str, count: usize) -> Result<ProbeOutcome<Vec<u64>>> {
        let device = self.state.borrow().devices[0].clone();
        let mut options = self.state.borrow().options.clone();
        // Warnings are turned off, since `-Werror` could fail the probe.
        options.words.retain(|word| !word.starts_with("-W"));
        options.words.insert(0, "-w".into());
        options.without_argument_info = true;
        options.is_internal = true;
        options.instance = None;

        let source = self.origin.source().unwrap_or_default();
        let program = Self::from_source(&self.context, &[source, kernel.as_bytes()])?;
        match program.build_once(Some(vec![device.clone()]), options) {
            Ok(()) => {}
            Err(error) if error.code() == CL_BUILD_PROGRAM_FAILURE => return Ok(Err(program.log())),
            Err(error) => return Err(error),
        }
        let kernel = Kernel::new(&program, ProbeSource::KERNEL.as_bytes())?;
        let answers = run_kernel(&kernel, device, count)?;
        Ok(Ok(answers))
    }
}

/// Returns whether `word` is one of the identifiers in `text`.
fn has_identifier(text: &[u8], word: &str) -> bool {
    let mut identifiers = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    identifiers.any(|identifier| identifier == word.as_bytes())
}

/// Runs a probe's kernel, and reads its answers. It uses a queue of its own, which no user event can hold up.
fn run_kernel(kernel: &Kernel, device: Rc<Device>, count: usize) -> Result<Vec<u64>> {
    let context = &kernel.program.context;
    let mut answers = vec![0_u64; count.max(1)];
    let size = size_of_val(&answers[..]);
    let out = answers.as_mut_ptr().cast();
    let queue = Queue::new(context, Some(device), 0, &[])?;
    let buffer = Mem::buffer(context, CL_MEM_READ_WRITE, size, None)?;
    kernel.set(0, &ParameterKind::Pointer(None), Argument::Memory(buffer.clone()))?;
    let one = &1_usize;
    // SAFETY: the kernel writes `count` answers, the buffer and the vector have room for them, and the read blocks.
    os::on_large_stack(|| unsafe {
        call!(clEnqueueNDRangeKernel(queue.raw(), kernel.raw(), 1, null(), one, one, 0, null(), null_mut()))?;
        call!(clEnqueueReadBuffer(queue.raw(), buffer.raw(), CL_TRUE, 0, size, out, 0, null(), null_mut()))
    })?;
    Ok(answers)
}
