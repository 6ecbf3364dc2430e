//! Devices, what they can do, and their partitions.

use super::platform::Platform;
use crate::cl::driver::{
    Error, Info, Kind, Live, Owned, Quirks, Raw, Result, info, list_handles, refuse_after_fork, remote, sys::*, tables,
};
use crate::os;
use std::rc::Rc;

pub struct Device {
    pub(in crate::cl) raw: Raw,
    pub platform: Rc<Platform>,
    pub name: String,
    /// `CL_DEVICE_TYPE_*` bits.
    pub kind: u64,
    pub(in crate::cl) version: (u32, u32),
    pub max_work_item_sizes: [usize; 3],
    pub max_work_group_size: usize,
    /// As the driver reports it. See `usable_local_memory`.
    pub local_memory: usize,
    pub global_memory: usize,
    pub max_allocation: usize,
    pub quirks: Quirks,
    /// Older than OpenCL 1.2, as Mesa's Clover is, or unable to build: it cannot serve the objects or the arrays.
    pub(super) is_outdated: bool,
    /// In lower case: its own name, and those of its board, vendor and platform.
    pub(super) names: [String; 4],
    pub(in crate::cl) shares_host_memory: bool,
    extensions: String,
    partition: Option<Partition>,
}

struct Partition {
    _owned: Owned,
    parent: Rc<Device>,
    properties: Vec<i64>,
    _live: Live,
}

/// An optional part of OpenCL. A driver that lacks one may have no entry point for it, so ask first.
#[derive(Clone, Copy)]
pub(in crate::cl) enum Feature {
    Images,
    Pipes,
    SubDevices,
    SubGroups,
    DeviceQueues,
    IntermediateLanguage,
    Timers,
    Linker,
    SharedMemory,
    FineSharedMemory,
    SharedAtomics,
    SystemSharedMemory,
}

impl Device {
    pub(in crate::cl) fn root(platform: &Rc<Platform>, raw: Raw) -> Rc<Self> {
        Self::describe(platform, raw, None)
    }

    fn describe(platform: &Rc<Platform>, raw: Raw, partition: Option<Partition>) -> Rc<Self> {
        let ask: info::Ask = ask!(clGetDeviceInfo(raw));
        let text = |id| info::text(ask, id).unwrap_or_default();
        let number = |id| info::number(ask, id).unwrap_or(0);
        let (version, kind) = (text(CL_DEVICE_VERSION), number(CL_DEVICE_TYPE));
        let quirks = Quirks::of(&platform.name, &version, &text(CL_DRIVER_VERSION), kind & CL_DEVICE_TYPE_CPU != 0);
        if partition.is_none() && quirks.hangs_on_lost_server {
            // SAFETY: it is a root device.
            unsafe { remote::notice(raw) };
        }
        let mut digits = version.split([' ', '.']).skip(1).map(|part| part.parse().unwrap_or(0));
        let item_sizes = info::numbers(ask, CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap_or_default();
        let version = (digits.next().unwrap_or(1), digits.next().unwrap_or(0));
        let (name, extensions) = (text(CL_DEVICE_NAME), text(CL_DEVICE_EXTENSIONS));
        let board = extensions.contains("cl_amd_device_attribute_query").then(|| text(CL_DEVICE_BOARD_NAME_AMD));
        let names = [&name, &board.unwrap_or_default(), &text(CL_DEVICE_VENDOR), &platform.name];
        Rc::new(Self {
            raw,
            platform: platform.clone(),
            names: names.map(|name| name.to_lowercase()),
            name,
            kind,
            version,
            quirks,
            is_outdated: version < (1, 2)
                || number(CL_DEVICE_AVAILABLE) == 0
                || number(CL_DEVICE_COMPILER_AVAILABLE) == 0,
            shares_host_memory: number(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
            max_work_group_size: number(CL_DEVICE_MAX_WORK_GROUP_SIZE) as usize,
            max_work_item_sizes: std::array::from_fn(|axis| item_sizes.get(axis).copied().unwrap_or(1)),
            local_memory: number(CL_DEVICE_LOCAL_MEM_SIZE) as usize,
            global_memory: number(CL_DEVICE_GLOBAL_MEM_SIZE) as usize,
            max_allocation: number(CL_DEVICE_MAX_MEM_ALLOC_SIZE) as usize,
            extensions,
            partition,
        })
    }

    /// A numeric query; 0 where the driver refuses it.
    pub fn number(&self, id: u32) -> u64 {
        info::number(ask!(clGetDeviceInfo(self.raw)), id).unwrap_or(0)
    }

    pub fn text(&self, id: u32) -> String {
        info::text(ask!(clGetDeviceInfo(self.raw)), id).unwrap_or_default()
    }

    pub fn supports(&self, extension: &[u8]) -> bool {
        self.extensions.split_whitespace().any(|known| known.as_bytes() == extension)
    }

    #[inline]
    pub fn is_cpu(&self) -> bool {
        self.kind & CL_DEVICE_TYPE_CPU != 0
    }

    /// The most local memory that a launch may ask the driver for.
    #[inline]
    pub(in crate::cl) fn usable_local_memory(&self) -> usize {
        if self.quirks.understates_local_memory { 16 << 20 } else { self.local_memory }
    }

    pub(in crate::cl) fn is_sub_device(&self) -> bool {
        self.partition.is_some()
    }

    pub fn is_discrete_gpu(&self) -> bool {
        self.rank() == 0
    }

    pub fn kind_name(&self) -> &'static str {
        ["gpu", "gpu", "accelerator", "cpu", "custom"][self.rank()]
    }

    /// Lower is better: discrete GPU, other GPU, accelerator, CPU.
    pub(super) fn rank(&self) -> usize {
        match self.kind {
            kind if kind & CL_DEVICE_TYPE_CPU != 0 => 3,
            kind if kind & CL_DEVICE_TYPE_GPU != 0 => self.shares_host_memory.into(),
            kind if kind & CL_DEVICE_TYPE_ACCELERATOR != 0 => 2,
            _ => 4,
        }
    }

    pub(in crate::cl) fn require(&self, call: &'static str, feature: Feature) -> Result<()> {
        let since = |version, id| if self.version >= version { self.number(id) } else { 0 };
        let svm = |bit| since((2, 0), CL_DEVICE_SVM_CAPABILITIES) & bit != 0;
        let (present, name) = match feature {
            Feature::Images => (self.number(CL_DEVICE_IMAGE_SUPPORT) != 0, "images"),
            Feature::Pipes => (since((2, 0), CL_DEVICE_MAX_PIPE_ARGS) != 0, "pipes"),
            Feature::SubDevices => (since((1, 2), CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1, "sub-devices"),
            Feature::SubGroups => (since((2, 1), CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0, "sub-groups"),
            Feature::DeviceQueues => {
                let enqueues = self.version < (3, 0) || self.number(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) != 0;
                (enqueues && since((2, 0), CL_DEVICE_MAX_ON_DEVICE_QUEUES) != 0, "device queues")
            }
            Feature::IntermediateLanguage => {
                (self.version >= (2, 1) && self.text(CL_DEVICE_IL_VERSION).contains("SPIR-V"), "SPIR-V")
            }
            Feature::Timers => {
                let resolution = self.platform.info(Some(CL_PLATFORM_HOST_TIMER_RESOLUTION.into()))?;
                (self.version >= (2, 1) && matches!(resolution, Info::Int(1..)), "the host timer")
            }
            Feature::Linker => (since((1, 2), CL_DEVICE_LINKER_AVAILABLE) != 0, "separate compiling and linking"),
            Feature::SharedMemory => (svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER), "shared virtual memory"),
            Feature::FineSharedMemory => (svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER), "fine-grained shared virtual memory"),
            Feature::SharedAtomics => (svm(CL_DEVICE_SVM_ATOMICS), "atomics in shared virtual memory"),
            Feature::SystemSharedMemory => (svm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM), "system shared virtual memory"),
        };
        refuse_after_fork(call)?;
        if present { Ok(()) } else { Err(self.lacks(call, name)) }
    }

    pub fn lacks(&self, call: &'static str, feature: &str) -> Error {
        Error::failed(call, CL_INVALID_OPERATION, format!("{} does not support {feature}", self.name))
    }

    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        let partition = self.partition.as_ref();
        tables::DEVICE.answer(name, self.raw, ask!(clGetDeviceInfo(self.raw)), |id| match id {
            CL_DEVICE_PLATFORM => Some(Info::Handle(self.platform.clone())),
            CL_DEVICE_PARENT_DEVICE => Some(Info::Handle(partition?.parent.clone())),
            CL_DEVICE_PARTITION_TYPE => Some(Info::numbers(partition.iter().flat_map(|p| p.properties.clone()))),
            // Undefined without a LUID: NVIDIA's driver then answers with stray bytes of its own memory.
            CL_DEVICE_LUID_KHR | CL_DEVICE_NODE_MASK_KHR if self.number(CL_DEVICE_LUID_VALID_KHR) == 0 => {
                Some(Info::Null)
            }
            _ => tables::DEVICE.extension_of(id).filter(|name| !self.supports(name.as_bytes())).map(|_| Info::Null),
        })
    }

    /// `properties` is a scheme and its numbers, with or without C's closing zeros.
    pub fn partition(self: &Rc<Self>, properties: &[i64]) -> Result<Vec<Rc<Self>>> {
        const CALL: &str = "clCreateSubDevices";
        let used = properties.iter().rposition(|number| *number != 0).map_or(0, |last| last + 1);
        let (scheme, numbers) = match &properties[..used] {
            [scheme, numbers @ ..] => (*scheme as cl_device_partition_property, numbers),
            [] => (0, &[][..]),
        };
        let by_counts = scheme == CL_DEVICE_PARTITION_BY_COUNTS;
        let by_one = [CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN];
        let shaped = if by_counts { !numbers.is_empty() } else { by_one.contains(&scheme) && numbers.len() == 1 };
        if !shaped || numbers.iter().any(|number| *number <= 0) {
            let allowed = "a CL_DEVICE_PARTITION_* scheme followed by its positive count, counts or affinity domain";
            return Err(Error::value("properties", format!("must be {allowed}")));
        }
        self.require(CALL, Feature::SubDevices)?;
        let schemes = info::numbers(ask!(clGetDeviceInfo(self.raw)), CL_DEVICE_PARTITION_PROPERTIES)?;
        if !schemes.contains(&(scheme as usize)) {
            return Err(self.lacks(CALL, "sub-devices by that scheme"));
        }
        let units = self.number(CL_DEVICE_MAX_COMPUTE_UNITS);
        if scheme != by_one[1] && numbers.iter().map(|count| i128::from(*count)).sum::<i128>() > units.into() {
            let detail = format!("{} has {units} compute units", self.name);
            return Err(Error::failed(CALL, CL_INVALID_DEVICE_PARTITION_COUNT, detail));
        }
        let closed = [&properties[..used], if by_counts { &[0, 0] } else { &[0] }].concat();
        let raws = os::isolated(|| {
            // SAFETY: the properties end with a zero, and `list_handles` passes room for `count` handles.
            list_handles(|count, handles, found| unsafe {
                call!(clCreateSubDevices(self.raw, closed.as_ptr().cast(), count, handles, found))
            })
        })?;
        let adopt = |raw| {
            // SAFETY: the driver just made this sub-device for us.
            let _owned = unsafe { Owned::new(Kind::Device, raw) };
            let partition = Partition { _owned, parent: self.clone(), properties: closed.clone(), _live: Live::new() };
            Self::describe(&self.platform, raw, Some(partition))
        };
        Ok(raws.into_iter().map(adopt).collect())
    }

    pub fn host_time(&self) -> Result<u64> {
        self.require("clGetHostTimer", Feature::Timers)?;
        let mut host = 0;
        // SAFETY: a live device that has the entry point.
        unsafe { call!(clGetHostTimer(self.raw, &mut host)) }.map(|()| host)
    }

    pub fn device_and_host_time(&self) -> Result<[u64; 2]> {
        self.require("clGetDeviceAndHostTimer", Feature::Timers)?;
        let (mut device, mut host) = (0, 0);
        // SAFETY: a live device that has the entry point.
        unsafe { call!(clGetDeviceAndHostTimer(self.raw, &mut device, &mut host)) }.map(|()| [device, host])
    }

    pub(in crate::cl) fn raws(devices: &[Rc<Self>]) -> Vec<Raw> {
        devices.iter().map(|device| device.raw).collect()
    }

    pub(in crate::cl) fn infos(devices: &[Rc<Self>]) -> Info {
        Info::List(devices.iter().map(|device| Info::Handle(device.clone())).collect())
    }

    /// The devices without repeats, which OpenCL ignores and some drivers do not.
    pub(in crate::cl) fn distinct(devices: impl IntoIterator<Item = Rc<Self>>) -> Vec<Rc<Self>> {
        let mut distinct = Vec::new();
        for device in devices {
            if !distinct.contains(&device) {
                distinct.push(device);
            }
        }
        distinct
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}
