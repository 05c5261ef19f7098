"""Builds trace.cpp for this machine, and runs it on tensors."""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

_ON_GPU = ["nvcc", "-x", "cu", "-O3", "--use_fast_math", "-arch=native", "-Xcompiler", "-fPIC"]
_ON_PROCESSOR = ["c++", "-O3", "-march=native", "-ffast-math", "-fPIC"]


class Traced(NamedTuple):
    radiance: Tensor  # shots x 3 x rows x columns
    front: Tensor  # shots x rows x columns; trace.cpp gives the codes
    beneath: Tensor


@cache
def _library(on_gpu: bool) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        built, source = f"{folder}/trace.so", str(Path(__file__).with_name("trace.cpp"))
        subprocess.run([*(_ON_GPU if on_gpu else _ON_PROCESSOR), "-shared", "-o", built, source], check=True)
        return ctypes.CDLL(built)


def trace(shots: Tensor, textures: Tensor, size_wh: tuple[int, int], samples: int) -> Traced:
    shots, shape = shots.contiguous(), (len(shots), size_wh[1], size_wh[0])
    radiance = torch.full((*shape, 3), 0.2, device=shots.device)
    front = torch.zeros(shape, dtype=torch.uint8, device=shots.device)
    beneath = torch.full_like(front, 9)
    given, known, *made = (ctypes.c_void_p(each.data_ptr()) for each in (shots, textures, radiance, front, beneath))
    _library(shots.is_cuda).trace(given, len(shots), known, *size_wh, samples, *made)
    return Traced(radiance.permute(0, 3, 1, 2), front, beneath)
