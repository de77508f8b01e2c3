#!/usr/bin/env python3
"""Write synthetic traces of a data-parallel PyTorch job on GPUs, one for each rank.

The layout is Kineto's: the host's operators come first, and then the kernels and their launches.
Each layer runs one kernel, and the gradients of the layers' last part are all-reduced in buckets.
"""

import argparse
import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

BASE_NS = 1_767_225_600_000_000_000
FIRST_US = 5_000_000_000.0
BUCKET_ELEMENTS = 6_553_600
ALL_REDUCE = "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgsStorage<4096ul>)"
OPERATORS = ["aten::linear", "aten::layer_norm", "aten::gelu", "aten::add", "aten::softmax"]
INNER_OPERATORS = ["aten::t", "aten::view", "aten::empty_strided", "aten::as_strided"]


@dataclass
class Job:
    ranks: int
    steps: int
    layers: int
    buckets: int
    operators: int  # of the host, for each kernel
    slow_rank: int | None
    loader_us: float
    launch_us: float
    transfer_us: float
    variation: float
    seed: int


@dataclass
class Launch:
    name: str
    stream: int
    launch_us: float
    start_us: float
    duration_us: float
    extra: str = ""


def kernel_name(layer: int) -> str:
    functor = f"at::native::Functor{layer % 40}<float>"
    template = f"4, {functor}, std::array<char*, 3ul> "
    return f"void at::native::kernel_{layer % 8}<{template}>(int, {functor})"


def collective_arguments(job: Job, number: int) -> str:
    arguments = {
        "Collective name": "allreduce",
        "In msg nelems": BUCKET_ELEMENTS,
        "Out msg nelems": BUCKET_ELEMENTS,
        "Group size": job.ranks,
        "dtype": "Float",
        "Process Group Name": "0",
        "Process Group Description": "default_pg",
        "Seq": number,
    }
    return ",\n      " + json.dumps(arguments)[1:-1]


def simulate(job: Job) -> tuple[list[list[Launch]], list[float]]:
    """Return each rank's kernels, and the times at which the steps begin and the last one ends."""
    chance = random.Random(job.seed)
    launches: list[list[Launch]] = [[] for _ in range(job.ranks)]
    starts_us = [FIRST_US]
    # A bucket is ready after each of these layers, which lie in the backward pass.
    ready = {job.layers - 1 - job.layers * 2 // 3 * i // job.buckets for i in range(job.buckets)}
    sequence = 0
    for _ in range(job.steps):
        free_us = [starts_us[-1] + job.loader_us + 100] * job.ranks
        loads = [1 + chance.uniform(0, job.variation) if job.variation else 1 for _ in launches]
        network_us = starts_us[-1]
        for layer in range(job.layers):
            launch_us = starts_us[-1] + job.loader_us + 50 + layer * job.launch_us
            for rank in range(job.ranks):
                slowness = loads[rank] * (1.4 if rank == job.slow_rank else 1)
                free_us[rank] = max(free_us[rank], launch_us + 10)
                duration_us = (200 + layer % 8 * 90) * slowness * chance.uniform(0.98, 1.02)
                launches[rank].append(
                    Launch(kernel_name(layer), 7, launch_us, free_us[rank], duration_us)
                )
                free_us[rank] += duration_us + 2
            if layer in ready:
                sequence += 1
                arrivals_us = [max(each, network_us) for each in free_us]
                network_us = max(arrivals_us) + job.transfer_us * chance.uniform(0.95, 1.05)
                extra = collective_arguments(job, sequence)
                for own, start_us in zip(launches, arrivals_us):
                    length_us = network_us - start_us
                    own.append(Launch(ALL_REDUCE, 20, launch_us + 40, start_us, length_us, extra))
        starts_us.append(network_us + 20)
    return launches, starts_us


def complete_event(category: str, name: str, place: str, time_us: tuple[float, float]) -> str:
    return (
        f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", {place},\n'
        f'    "ts": {time_us[0]:.3f}, "dur": {time_us[1]:.3f},\n    "args": {{\n      '
    )


def write_host_events(
    out: TextIO, job: Job, launches: list[Launch], starts_us: list[float]
) -> None:
    place = '"pid": 4100, "tid": 4100'
    for step, (start_us, end_us) in enumerate(zip(starts_us, starts_us[1:])):
        loader = "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__"
        lengths_us = {f"ProfilerStep#{step + 10}": end_us - start_us, loader: job.loader_us}
        for name, length_us in lengths_us.items():
            out.write(complete_event("user_annotation", name, place, (start_us, length_us)))
            out.write(f'"External id": {step}\n    }}\n  }},\n')
    for number, launch in enumerate(launches):
        for depth in range(job.operators):
            name = INNER_OPERATORS[(number + depth) % 4] if depth else OPERATORS[number % 5]
            time_us = (launch.launch_us - 8 + depth / 4, 18 - depth / 2)
            out.write(complete_event("cpu_op", name, place, time_us))
            shape = ", ".join(["[32, 1024, 768]", "[768]", "[]"][: 1 + (number + depth) % 3])
            out.write(
                f'"External id": {number},"Record function id": 0, "Input type": ["float"], '
                f'"Input Dims": [{shape}], "Ev Idx": {number * job.operators + depth}'
                "\n    }\n  },\n"
            )


def write_device_events(out: TextIO, launches: list[Launch]) -> None:
    for number, launch in enumerate(launches, 1):
        stream, host = f'"pid": 0, "tid": {launch.stream}', '"pid": 4100, "tid": 4100'
        flow = f'\n    }}\n  }},\n  {{\n    "id": {number}, "cat": "ac2g", "name": "ac2g", '
        time_us = (launch.start_us, launch.duration_us)
        out.write(complete_event("kernel", launch.name, stream, time_us))
        out.write(
            f'"External id": {number}, "queued": 0, "device": 0, "context": 1,\n'
            f'      "stream": {launch.stream}, "correlation": {number},\n'
            '      "registers per thread": 32, "shared memory": 0, "blocks per SM": 12.5,\n'
            f'      "grid": [1536, 1, 1], "block": [128, 1, 1]{launch.extra}'
            f'{flow}"ph": "f", {stream}, "ts": {launch.start_us:.3f}, "bp": "e"\n  }},\n'
        )
        out.write(complete_event("cuda_runtime", "cudaLaunchKernel", host, (launch.launch_us, 6)))
        out.write(
            f'"External id": {number}, "cbid": 211, "correlation": {number}'
            f'{flow}"ph": "s", {host}, "ts": {launch.launch_us:.3f}\n  }},\n'
        )


def write_traces(job: Job, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    launches, starts_us = simulate(job)
    for rank, own in enumerate(launches):
        info = {"backend": "nccl", "rank": rank, "world_size": job.ranks, "nccl_version": "2.27.5"}
        with (folder / f"rank{rank}.pt.trace.json").open("w") as out:
            out.write(
                '{\n  "schemaVersion": 1,\n  "deviceProperties": [],\n'
                f'  "distributedInfo": {json.dumps(info)},\n'
                f'  "baseTimeNanoseconds": {BASE_NS},\n  "traceEvents": [\n'
            )
            write_host_events(out, job, own, starts_us)
            write_device_events(out, own)
            out.write('  {"name": "Record Window End", "ph": "i", "pid": "", "tid": ""}\n  ]\n}\n')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path)
    add("--ranks", type=int, default=8)
    add("--steps", type=int, default=10)
    add("--layers", type=int, default=1000, help="kernels in each step")
    add("--buckets", type=int, default=20, help="all-reduces in each step")
    add("--operators", type=int, default=6, help="the host's operators for each kernel")
    add("--slow-rank", type=int, help="this rank's kernels take 1.4 times as long")
    add("--loader-us", type=float, default=200, help="the wait for each step's data")
    add("--launch-us", type=float, default=60, help="the host's time between two kernels")
    add("--transfer-us", type=float, default=400, help="of an all-reduce, once all ranks are in it")
    add("--variation", type=float, default=0, help="a rank's step is up to this much longer")
    add("--seed", type=int, default=1)
    options = vars(parser.parse_args())
    folder = options.pop("folder")
    write_traces(Job(**options), folder)


if __name__ == "__main__":
    main()
