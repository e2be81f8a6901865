//! Where LibTorch computes.

use tch::{Cuda, Kind, Tensor};

/// The CPU or GPU on which LibTorch computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device(pub(crate) tch::Device);

impl Device {
    pub const CPU: Self = Self(tch::Device::Cpu);
    pub const FIRST_GPU: Self = Self(tch::Device::Cuda(0));

    /// The first GPU that CUDA shows, or why there is none and what to do about it.
    pub fn cuda() -> Result<Self, &'static str> {
        if Cuda::is_available() {
            Ok(Self::FIRST_GPU)
        } else if option_env!("AGOGE_LINKS_CUDA").is_some() {
            Err("CUDA finds no GPU: check that `nvidia-smi` lists one, with a driver for CUDA 13")
        } else {
            Err("this Agoge was built without CUDA: build it with `scripts/install --cuda`")
        }
    }

    pub fn is_cuda(self) -> bool {
        self.0.is_cuda()
    }
}

/// Copies `values` into a tensor on the same device as `other`.
pub(crate) fn beside<T: tch::kind::Element>(other: &Tensor, values: &[T]) -> Tensor {
    Tensor::from_slice(values).to_device(other.device())
}

/// Copies a tensor to the CPU as a flat list.
pub(crate) fn floats(tensor: &Tensor) -> Vec<f32> {
    let mut values = vec![0.0; tensor.numel()];
    tensor
        .to_device(tch::Device::Cpu)
        .to_kind(Kind::Float)
        .contiguous()
        .copy_data(&mut values, tensor.numel());
    values
}

/// Checks of the installed LibTorch, for `agoge doctor`.
pub struct Installation;

impl Installation {
    /// The path of LibTorch when this program was built.
    pub fn built_against() -> Option<&'static str> {
        option_env!("AGOGE_LIBTORCH")
    }

    /// Tests LibTorch by multiplying two matrices on `device`.
    pub fn try_out(device: Device) -> Result<(), String> {
        let ones = Tensor::f_ones([8, 8], (Kind::Float, device.0));
        let sum = ones.and_then(|ones| ones.f_mm(&ones)?.f_sum(Kind::Float)?.f_double_value(&[]));
        match sum.map_err(|error| error.to_string().lines().take(1).collect::<String>())? {
            512.0 => Ok(()),
            wrong => Err(format!("a product of matrices came to {wrong}, and not to 512")),
        }
    }
}
