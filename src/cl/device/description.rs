//! Devices, what they can do, and their partitions.

use super::platform::Platform;
use crate::cl::driver::{
    Error, Info, Kind, LiveHandle, Owned, Quirks, Raw, Result, info, list_handles, refuse_after_fork, remote, sys::*,
    tables,
};
use crate::os;
use std::rc::Rc;

/// A device or a sub-device, with the properties that are needed often.
pub struct Device {
    pub(in crate::cl) raw: Raw,
    pub platform: Rc<Platform>,
    pub name: String,
    /// The `CL_DEVICE_TYPE_*` bits.
    pub kind: u64,
    /// The OpenCL version, major and minor.
    pub(in crate::cl) version: (u32, u32),
    pub max_work_item_sizes: [usize; 3],
    pub max_work_group_size: usize,
    /// The bytes of local memory, as the driver reports them. See `usable_local_memory`.
    pub local_memory: usize,
    pub global_memory: usize,
    pub max_allocation: usize,
    pub quirks: Quirks,
    /// Whether the device cannot serve the classes and arrays: it is unavailable, has no compiler, or is older than
    /// OpenCL 1.2, as Mesa's Clover is.
    pub(super) is_outdated: bool,
    /// The names that `choose` searches, in lower case: the device's own, and those of its board, vendor and platform.
    pub(super) names: [String; 4],
    pub shares_host_memory: bool,
    /// The names of its extensions, separated by spaces.
    extensions: String,
    /// How it was split from its parent, if it is a sub-device.
    partition: Option<Partition>,
}

/// What a sub-device has beyond a root device.
struct Partition {
    _owned: Owned,
    parent: Rc<Device>,
    /// The property list that `clCreateSubDevices` was given.
    properties: Vec<i64>,
    _live: LiveHandle,
}

/// An optional part of OpenCL. A driver that lacks one may have no entry point for it, so call `Device::require` first.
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

/// The types of device, from the most preferred to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    DiscreteGpu,
    IntegratedGpu,
    Accelerator,
    Cpu,
    Custom,
}

/// Parses a `CL_DEVICE_VERSION` such as "OpenCL 3.0 CUDA" into its major and minor numbers.
fn parse_version(text: &str) -> (u32, u32) {
    let mut numbers = text.split([' ', '.']).skip(1).map(|part| part.parse().unwrap_or(0));
    let major = numbers.next().unwrap_or(1);
    let minor = numbers.next().unwrap_or(0);
    (major, minor)
}

impl Device {
    /// Describes a device that the platform has listed.
    pub(in crate::cl) fn root(platform: &Rc<Platform>, raw: Raw) -> Rc<Self> {
        Self::describe(platform, raw, None)
    }

    /// Queries a device's properties. A query that the driver refuses gives 0 or an empty text.
    fn describe(platform: &Rc<Platform>, raw: Raw, partition: Option<Partition>) -> Rc<Self> {
        let getter: info::Getter = info_getter!(clGetDeviceInfo(raw));
        let text = |id| info::text(getter, id).unwrap_or_default();
        let number = |id| info::number(getter, id).unwrap_or(0);
        let version_text = text(CL_DEVICE_VERSION);
        let kind = number(CL_DEVICE_TYPE);
        let is_cpu = kind & CL_DEVICE_TYPE_CPU != 0;
        let quirks = Quirks::of(&platform.name, &version_text, &text(CL_DRIVER_VERSION), is_cpu);
        if partition.is_none() && quirks.hangs_on_lost_server {
            // SAFETY: it is a root device.
            unsafe { remote::watch(raw) };
        }
        let version = parse_version(&version_text);
        let item_sizes = info::numbers(getter, CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap_or_default();
        let name = text(CL_DEVICE_NAME);
        let extensions = text(CL_DEVICE_EXTENSIONS);
        let has_board_name = extensions.contains("cl_amd_device_attribute_query");
        let board = if has_board_name { text(CL_DEVICE_BOARD_NAME_AMD) } else { String::new() };
        let vendor = text(CL_DEVICE_VENDOR);
        let names = [&name, &board, &vendor, &platform.name];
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

    /// Returns the result of a numeric query, or 0 if the driver refuses it.
    pub fn number(&self, id: u32) -> u64 {
        info::number(info_getter!(clGetDeviceInfo(self.raw)), id).unwrap_or(0)
    }

    /// Returns the result of a query for a string, which is empty if the driver refuses it.
    pub fn text(&self, id: u32) -> String {
        info::text(info_getter!(clGetDeviceInfo(self.raw)), id).unwrap_or_default()
    }

    /// Returns whether the device lists this extension.
    pub fn supports(&self, extension: &[u8]) -> bool {
        self.extensions.split_whitespace().any(|known| known.as_bytes() == extension)
    }

    #[inline]
    pub fn is_cpu(&self) -> bool {
        self.kind & CL_DEVICE_TYPE_CPU != 0
    }

    /// Returns the most local memory that a launch may ask the driver for.
    #[inline]
    pub(in crate::cl) fn usable_local_memory(&self) -> usize {
        if self.quirks.understates_local_memory { 16 << 20 } else { self.local_memory }
    }

    pub(in crate::cl) fn is_sub_device(&self) -> bool {
        self.partition.is_some()
    }

    pub fn is_discrete_gpu(&self) -> bool {
        self.rank() == Rank::DiscreteGpu
    }

    /// Returns the device's type as scripts spell it.
    pub fn kind_name(&self) -> &'static str {
        match self.rank() {
            Rank::DiscreteGpu | Rank::IntegratedGpu => "gpu",
            Rank::Accelerator => "accelerator",
            Rank::Cpu => "cpu",
            Rank::Custom => "custom",
        }
    }

    /// Returns the type of the device. A GPU that shares memory with the host counts as integrated.
    pub(super) fn rank(&self) -> Rank {
        if self.is_cpu() {
            Rank::Cpu
        } else if self.kind & CL_DEVICE_TYPE_GPU != 0 {
            if self.shares_host_memory { Rank::IntegratedGpu } else { Rank::DiscreteGpu }
        } else if self.kind & CL_DEVICE_TYPE_ACCELERATOR != 0 {
            Rank::Accelerator
        } else {
            Rank::Custom
        }
    }

    /// Fails unless the device has the feature.
    pub(in crate::cl) fn require(&self, call: &'static str, feature: Feature) -> Result<()> {
        // A query that is newer than the device counts as 0.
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
        if present { Ok(()) } else { Err(self.unsupported(call, name)) }
    }

    /// Returns the error that says that the device does not support `feature`.
    pub fn unsupported(&self, call: &'static str, feature: &str) -> Error {
        Error::failed(call, CL_INVALID_OPERATION, format!("{} does not support {feature}", self.name))
    }

    /// Implements `clGetDeviceInfo`.
    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        let partition = self.partition.as_ref();
        tables::DEVICE.query(name, self.raw, info_getter!(clGetDeviceInfo(self.raw)), |id| match id {
            CL_DEVICE_PLATFORM => Some(Info::Handle(self.platform.clone())),
            CL_DEVICE_PARENT_DEVICE => Some(Info::Handle(partition?.parent.clone())),
            CL_DEVICE_PARTITION_TYPE => {
                let properties = partition.map_or(&[][..], |partition| &partition.properties);
                Some(Info::numbers(properties.iter().copied()))
            }
            // Undefined without a LUID: NVIDIA's driver then answers with stray bytes of its own memory.
            CL_DEVICE_LUID_KHR | CL_DEVICE_NODE_MASK_KHR if self.number(CL_DEVICE_LUID_VALID_KHR) == 0 => {
                Some(Info::Null)
            }
            // The driver is not asked about an extension that the device does not list.
            _ => {
                let extension = tables::DEVICE.extension_of(id)?;
                if self.supports(extension.as_bytes()) { None } else { Some(Info::Null) }
            }
        })
    }

    /// Splits the device into sub-devices. `properties` is a scheme and its numbers, with or without C's closing zeros.
    pub fn partition(self: &Rc<Self>, properties: &[i64]) -> Result<Vec<Rc<Self>>> {
        let properties = self.check_partition(properties)?;
        let raws = os::on_large_stack(|| {
            // SAFETY: the properties end with a zero, and `list_handles` passes room for `count` handles.
            list_handles(|count, handles, found| unsafe {
                call!(clCreateSubDevices(self.raw, properties.as_ptr().cast(), count, handles, found))
            })
        })?;
        let mut sub_devices = Vec::with_capacity(raws.len());
        for raw in raws {
            // SAFETY: the driver just made this sub-device for us.
            let _owned = unsafe { Owned::new(Kind::Device, raw) };
            let partition =
                Partition { _owned, parent: self.clone(), properties: properties.clone(), _live: LiveHandle::new() };
            sub_devices.push(Self::describe(&self.platform, raw, Some(partition)));
        }
        Ok(sub_devices)
    }

    /// Checks the properties of a partition, and returns them with the closing zeros that the driver needs.
    fn check_partition(&self, properties: &[i64]) -> Result<Vec<i64>> {
        const CALL: &str = "clCreateSubDevices";
        let length = properties.iter().rposition(|number| *number != 0).map_or(0, |last| last + 1);
        let properties = &properties[..length];
        let (scheme, numbers) = match properties {
            [scheme, numbers @ ..] => (*scheme as cl_device_partition_property, numbers),
            [] => (0, &[][..]),
        };
        let is_well_formed = match scheme {
            CL_DEVICE_PARTITION_BY_COUNTS => !numbers.is_empty(),
            CL_DEVICE_PARTITION_EQUALLY | CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN => numbers.len() == 1,
            _ => false,
        };
        if !is_well_formed || numbers.iter().any(|number| *number <= 0) {
            let allowed = "a CL_DEVICE_PARTITION_* scheme followed by its positive count, counts or affinity domain";
            return Err(Error::value("properties", format!("must be {allowed}")));
        }
        self.require(CALL, Feature::SubDevices)?;
        let schemes = info::numbers(info_getter!(clGetDeviceInfo(self.raw)), CL_DEVICE_PARTITION_PROPERTIES)?;
        if !schemes.contains(&(scheme as usize)) {
            return Err(self.unsupported(CALL, "sub-devices by that scheme"));
        }
        let units = self.number(CL_DEVICE_MAX_COMPUTE_UNITS);
        let wanted_units: i128 = numbers.iter().map(|count| i128::from(*count)).sum();
        if scheme != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN && wanted_units > units.into() {
            let detail = format!("{} has {units} compute units", self.name);
            return Err(Error::failed(CALL, CL_INVALID_DEVICE_PARTITION_COUNT, detail));
        }
        // A list of counts ends with a zero of its own.
        let terminator: &[i64] = if scheme == CL_DEVICE_PARTITION_BY_COUNTS { &[0, 0] } else { &[0] };
        Ok([properties, terminator].concat())
    }

    /// Implements `clGetHostTimer`.
    pub fn host_time(&self) -> Result<u64> {
        self.require("clGetHostTimer", Feature::Timers)?;
        let mut host = 0;
        // SAFETY: a live device that has the entry point.
        unsafe { call!(clGetHostTimer(self.raw, &mut host)) }?;
        Ok(host)
    }

    /// Implements `clGetDeviceAndHostTimer`.
    pub fn device_and_host_time(&self) -> Result<[u64; 2]> {
        self.require("clGetDeviceAndHostTimer", Feature::Timers)?;
        let mut device = 0;
        let mut host = 0;
        // SAFETY: a live device that has the entry point.
        unsafe { call!(clGetDeviceAndHostTimer(self.raw, &mut device, &mut host)) }?;
        Ok([device, host])
    }

    /// Returns the devices' raw handles, for a call that takes a list.
    pub(in crate::cl) fn raws(devices: &[Rc<Self>]) -> Vec<Raw> {
        devices.iter().map(|device| device.raw).collect()
    }

    /// Returns the devices as the result of an info query.
    pub(in crate::cl) fn infos(devices: &[Rc<Self>]) -> Info {
        Info::List(devices.iter().map(|device| Info::Handle(device.clone())).collect())
    }

    /// Returns the devices without repeats, which OpenCL ignores and some drivers do not.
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
