//! Platforms, and the discovery of their devices.

use super::driver::Raw;
use super::info::{self, tables};
use super::sys::*;
use super::{Device, Error, Info, Result, process};
use once_cell::unsync::OnceCell;
use std::ptr::null_mut;
use std::rc::Rc;

const INSTALL_ADVICE: &str = "install your GPU's OpenCL driver (Debian and Ubuntu: nvidia-opencl-icd, \
    intel-opencl-icd, or mesa-opencl-icd for AMD), or pocl-opencl-icd to run on the CPU";

pub struct Platform {
    pub(super) raw: Raw,
    pub name: String,
}

struct Discovery {
    platforms: Vec<Rc<Platform>>,
    devices: Vec<Rc<Device>>,
}

thread_local! {
    static DISCOVERY: OnceCell<Rc<Discovery>> = const { OnceCell::new() };
}

/// Lists handles with the two-call pattern. Some drivers leave the count unwritten when they fail.
pub(super) fn list(get: impl Fn(u32, *mut Raw, *mut u32) -> Result<()>) -> Result<Vec<Raw>> {
    let mut count = 0;
    get(0, null_mut(), &mut count)?;
    let mut handles = vec![null_mut(); count as usize];
    if count > 0 {
        get(count, handles.as_mut_ptr(), null_mut())?;
    }
    Ok(handles)
}

fn discover() -> Result<Rc<Discovery>> {
    // Drivers start up on their first call, and not all of them bear two threads doing so.
    static STARTING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _alone = STARTING.lock();
    // SAFETY: `list` passes room for `count` handles.
    let found = list(|count, handles, found| unsafe { call!(clGetPlatformIDs(count, handles, found)) });
    let raws = match found {
        Ok(raws) if !raws.is_empty() => raws,
        Err(error) if error.code() != CL_PLATFORM_NOT_FOUND_KHR => return Err(error),
        _ => {
            let detail = format!("no OpenCL driver was found; {INSTALL_ADVICE}");
            return Err(Error::failed("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, detail));
        }
    };
    let mut discovery = Discovery { platforms: Vec::new(), devices: Vec::new() };
    for raw in raws {
        let name = info::text(ask!(clGetPlatformInfo(raw)), CL_PLATFORM_NAME).unwrap_or_default();
        let platform = Rc::new(Platform { raw, name });
        // SAFETY: as above, on a platform that the loader listed.
        let devices = list(|count, handles, found| unsafe {
            call!(clGetDeviceIDs(raw, CL_DEVICE_TYPE_ALL, count, handles, found))
        });
        discovery.devices.extend(devices.unwrap_or_default().into_iter().map(|raw| Device::root(&platform, raw)));
        discovery.platforms.push(platform);
    }
    Ok(Rc::new(discovery))
}

fn discovery() -> Result<Rc<Discovery>> {
    process::refuse_after_fork("clGetPlatformIDs")?;
    process::prepare();
    DISCOVERY.with(|cell| cell.get_or_try_init(|| process::shielded(discover)).cloned())
}

impl Platform {
    pub fn all() -> Result<Vec<Rc<Self>>> {
        Ok(discovery()?.platforms.clone())
    }

    pub fn is_rusticl(&self) -> bool {
        self.name == "rusticl"
    }

    pub fn is_pocl(&self) -> bool {
        self.name == "Portable Computing Language"
    }

    pub(super) fn is_nvidia(&self) -> bool {
        self.name == "NVIDIA CUDA"
    }

    pub fn info(&self, name: Option<i64>) -> Result<Info> {
        tables::PLATFORM.answer(name, self.raw, ask!(clGetPlatformInfo(self.raw)), |_| None)
    }

    pub fn unload_compiler(&self) -> Result<()> {
        // SAFETY: platforms live as long as the process.
        unsafe { call!(clUnloadPlatformCompiler(self.raw)) }
    }
}

impl Device {
    /// Every platform's devices. Empty, not an error, where no loader or driver is installed.
    pub fn all() -> Result<Vec<Rc<Self>>> {
        process::refuse_after_fork("clGetDeviceIDs")?;
        Ok(discovery().map(|found| found.devices.clone()).unwrap_or_default())
    }

    /// The devices of a type on `platform`, or else on the platform that has the best of them.
    pub fn of_type(platform: Option<&Rc<Platform>>, kinds: u64) -> Result<Vec<Rc<Self>>> {
        const CALL: &str = "clGetDeviceIDs";
        let discovery = discovery()?;
        if kinds != CL_DEVICE_TYPE_ALL && (kinds == 0 || kinds >= CL_DEVICE_TYPE_CUSTOM << 1) {
            return Err(Error::failed(CALL, CL_INVALID_DEVICE_TYPE, ""));
        }
        let on = |platform: &Rc<Platform>| {
            let all = discovery.devices.iter().filter(|device| Rc::ptr_eq(&device.platform, platform));
            // Not every driver names a default device.
            let default = all.clone().min_by_key(|device| device.kind & CL_DEVICE_TYPE_DEFAULT == 0);
            let default = default.filter(|_| kinds & CL_DEVICE_TYPE_DEFAULT != 0);
            let wanted =
                |device: &&Rc<Self>| device.kind & kinds != 0 || default.is_some_and(|d| Rc::ptr_eq(d, device));
            all.filter(wanted).cloned().collect::<Vec<_>>()
        };
        let candidates = platform.map_or(&discovery.platforms[..], std::slice::from_ref);
        let rank = |devices: &Vec<Rc<Self>>| devices.iter().map(|device| device.rank()).min();
        candidates.iter().map(on).filter(|devices| !devices.is_empty()).min_by_key(rank).ok_or_else(|| {
            let advice = format!("no driver offers a device; {INSTALL_ADVICE}");
            Error::failed(CALL, CL_DEVICE_NOT_FOUND, if discovery.devices.is_empty() { &advice } else { "" })
        })
    }
}
