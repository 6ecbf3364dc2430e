//! Asking the compiler what a source's aliases and structs stand for, since a driver reports only their names.
//!
//! A probe is the same source with one more kernel, which writes the answers. It runs when an answer is first needed,
//! and the program keeps them. A program from a binary or a link has no source to ask about.

use super::argument::Argument;
use super::kernel::Kernel;
use super::object::Program;
use super::preprocessor::is_self_contained;
use super::questions::{Layout, Questions, built_in};
use super::signature::{Parameter, Role};
use crate::cl::device::Device;
use crate::cl::driver::{Error, Result, sys::*};
use crate::cl::memory::Mem;
use crate::cl::queue::Queue;
use crate::os;
use crate::types::Type;
use std::ptr::{null, null_mut};
use std::rc::Rc;

/// A worker's program could otherwise meet ever more structs.
const MAX_LAYOUTS: usize = 64;

impl Program {
    /// One parameter for each use of an alias in the program's kernels.
    pub(super) fn alias_uses(self: &Rc<Self>) -> Result<Vec<Parameter>> {
        if let Some(uses) = &self.state.borrow().probed.uses {
            return Ok(uses.clone());
        }
        let kernels = Kernel::all(self)?;
        let parameters = kernels.iter().flat_map(|kernel| &kernel.parameters);
        let mut uses: Vec<_> = parameters.filter(|parameter| parameter.alias().is_some()).cloned().collect();
        uses.sort_by(|a, b| a.type_name.cmp(&b.type_name));
        uses.dedup_by(|a, b| a.type_name == b.type_name);
        self.state.borrow_mut().probed.uses = Some(uses.clone());
        Ok(uses)
    }

    /// The built-in type that an alias stands for. An enum stands for an integer.
    pub(super) fn built_in_behind(self: &Rc<Self>, alias: &str) -> Result<Option<&'static str>> {
        if alias.starts_with("struct ") || alias.starts_with("union ") {
            return Ok(None);
        }
        if self.state.borrow().probed.built_ins.is_none() && self.probe(Questions::default())?.is_err() {
            self.state.borrow_mut().probed.built_ins = Some(Default::default());
        }
        Ok(self.state.borrow().probed.built_ins.as_ref().and_then(|known| known.get(alias).copied()))
    }

    /// An alias's size, and how it differs from a `stated` struct. Fields are matched by name, and those that the
    /// source's struct lacks by position.
    pub(super) fn layout_of(self: &Rc<Self>, alias: &str, stated: Option<&Type>) -> Result<Option<Layout>> {
        let is_it = |(name, ty, _): &&(String, Option<Type>, _)| name == alias && ty.as_ref() == stated;
        if let Some((.., known)) = self.state.borrow().probed.layouts.iter().find(is_it) {
            return Ok(known.clone());
        }
        let attempt = |is_asked: &dyn Fn(&str) -> bool| {
            let mut questions = Questions::default();
            let place = questions.measure(alias, stated, is_asked);
            let answered = self.probe(questions)?;
            let (questions, answers) = match answered {
                Ok(answered) => answered,
                Err(log) => return Ok(Err(log)),
            };
            let mut layout = questions.layout(&answers, place, stated);
            if layout.difference.is_none() && !questions.other_fields.is_empty() {
                let (kernel, count) = Questions::sampling(alias, layout.size);
                // A struct that holds a pointer takes no such samples.
                let samples = self.run_probe(&kernel, count)?.unwrap_or_default();
                layout.difference = questions.other_fields.iter().find_map(|field| field.difference(&samples));
            }
            Ok::<_, Error>(Ok(layout))
        };
        let layout = match attempt(&|field| self.may_mention(field))? {
            Err(log) if stated.is_some() => {
                let exists = |field: &str| self.may_mention(field) && !log.contains(&format!("named '{field}'"));
                attempt(&exists)?.map_or_else(|_| attempt(&|_| false), |layout| Ok(Ok(layout)))?.ok()
            }
            outcome => outcome.ok(),
        };
        let layouts = &mut self.state.borrow_mut().probed.layouts;
        layouts.truncate(MAX_LAYOUTS - 1);
        layouts.insert(0, (alias.into(), stated.cloned(), layout.clone()));
        Ok(layout)
    }

    /// Spares a probe that cannot compile, which some drivers announce on stderr.
    fn may_mention(&self, word: &str) -> bool {
        let (options, source) = (&self.state.borrow().options, self.origin.source().unwrap_or_default());
        let has_word = |text: &[u8]| {
            text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').any(|known| known == word.as_bytes())
        };
        let mut texts =
            options.snapshots.iter().map(|file| &file.text[..]).chain([source, options.directives.as_bytes()]);
        texts.any(has_word)
            || options.snapshots.is_empty() && !(is_self_contained(source) && options.are_self_contained())
    }

    /// Answers the questions, and those about all aliases if they are still open. The inner error is the log of a
    /// probe that does not build.
    fn probe(self: &Rc<Self>, mut questions: Questions) -> Result<std::result::Result<(Questions, Vec<u64>), String>> {
        if self.origin.source().is_none() {
            return Ok(Err(String::new()));
        }
        let is_first = self.state.borrow().probed.built_ins.is_none();
        let uses = if is_first { self.alias_uses()? } else { Vec::new() };
        let kinds: Vec<_> =
            uses.iter().filter_map(Parameter::alias).map(|alias| (alias, questions.kind(alias))).collect();
        let answers = match self.run_probe(&questions.source(), questions.count())? {
            Ok(answers) => answers,
            Err(log) => return Ok(Err(log)),
        };
        if is_first {
            let known =
                kinds.into_iter().filter_map(|(alias, place)| Some((alias.to_owned(), built_in(answers[place])?)));
            self.state.borrow_mut().probed.built_ins = Some(known.collect());
        }
        Ok(Ok((questions, answers)))
    }

    /// Builds the source with a probe's `kernel` after it, and gives that kernel's answers, or else the log.
    fn run_probe(&self, kernel: &str, count: usize) -> Result<std::result::Result<Vec<u64>, String>> {
        let (device, mut options) = {
            let state = self.state.borrow();
            (state.devices[0].clone(), state.options.clone())
        };
        options.words.retain(|word| !word.starts_with("-W"));
        options.words.insert(0, "-w".into());
        (options.without_argument_info, options.is_internal, options.instance) = (true, true, None);
        let twin = Self::from_source(&self.context, &[self.origin.source().unwrap_or_default(), kernel.as_bytes()])?;
        match twin.build_once(Some(vec![device.clone()]), options) {
            Err(error) if error.code() == CL_BUILD_PROGRAM_FAILURE => return Ok(Err(twin.log())),
            outcome => outcome?,
        }
        run(&*Kernel::new(&twin, Questions::KERNEL.as_bytes())?, device, count).map(Ok)
    }
}

/// On a queue of its own, which no user event can hold up.
fn run(kernel: &Kernel, device: Rc<Device>, count: usize) -> Result<Vec<u64>> {
    let context = &kernel.program.context;
    let mut answers = vec![0_u64; count.max(1)];
    let (size, out) = (size_of_val(&answers[..]), answers.as_mut_ptr().cast());
    let (queue, buffer) =
        (Queue::new(context, Some(device), 0, &[])?, Mem::buffer(context, CL_MEM_READ_WRITE, size, None)?);
    kernel.set(0, &Role::Pointer(None), Argument::Memory(buffer.clone()))?;
    let (queue, one) = (queue.raw(), &1_usize);
    // SAFETY: the kernel writes `count` answers, the buffer and the vector have room for them, and the read blocks.
    os::isolated(|| unsafe {
        call!(clEnqueueNDRangeKernel(queue, kernel.raw(), 1, null(), one, one, 0, null(), null_mut()))?;
        call!(clEnqueueReadBuffer(queue, buffer.raw(), CL_TRUE, 0, size, out, 0, null(), null_mut()))
    })?;
    Ok(answers)
}
