"""Train a small model on several processes with gloo, and write a trace for each rank.

Sleeping stands for an accelerator's work and for slow storage, so that a few cores can run four
ranks. The DataLoader, DDP, the pipeline's schedule, gloo and the profiler are all PyTorch's own.
The processes meet through a file, and talk only on loopback. The job prints its seconds per sample.
"""

import argparse
import contextlib
import itertools
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any

import torch  # type: ignore[import]
from torch import distributed, nn, profiler
from torch.distributed import pipelining  # type: ignore[import]
from torch.utils import data  # type: ignore[import]

BATCH = 16
WIDTH = 32
WARM_UP_STEPS = 3
SECONDS_PER_SAMPLE_AND_LAYER = 0.0002


class Work(torch.autograd.Function):  # type: ignore[misc]
    """Takes a time in proportion to the batch, and twice that in the backward pass."""

    @staticmethod
    def forward(context: Any, batch: Any, weights: Any) -> Any:
        context.save_for_backward(weights)
        time.sleep(len(batch) * SECONDS_PER_SAMPLE_AND_LAYER)
        return batch + weights[0]

    @staticmethod
    def backward(context: Any, gradient: Any) -> tuple[Any, Any]:
        time.sleep(2 * len(gradient) * SECONDS_PER_SAMPLE_AND_LAYER)
        return gradient, gradient.sum().expand_as(context.saved_tensors[0])


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(self, weights: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(weights))

    def forward(self, batch: Any) -> Any:
        return Work.apply(batch, self.weights)


class Samples(data.Dataset):  # type: ignore[misc]
    def __init__(self, read_s: float) -> None:
        self.read_s = read_s

    def __len__(self) -> int:
        return 10_000

    def __getitem__(self, index: int) -> Any:
        if self.read_s:
            time.sleep(self.read_s)
        return torch.full((WIDTH,), float(index))


def batches(options: argparse.Namespace, rank: int) -> Iterator[Any]:
    is_slow = options.slow_rank in (None, rank)
    samples = Samples(options.read_ms / 1000 if is_slow else 0)
    size = BATCH * (options.batch_factor if is_slow else 1)
    if options.loader:
        workers = options.workers if is_slow else 0
        context = "fork" if workers else None
        yield from data.DataLoader(
            samples, size, num_workers=workers, multiprocessing_context=context
        )
    while True:
        with profiler.record_function("read_batch"):
            batch = torch.stack([samples[i] for i in range(size)])
        yield batch


def data_parallel_step(options: argparse.Namespace, rank: int) -> Callable[[], None]:
    layers = nn.Sequential(*(Layer(options.weights) for _ in range(options.layers[0])))
    model = nn.parallel.DistributedDataParallel(
        layers, bucket_cap_mb=options.bucket_cap_mb, gradient_as_bucket_view=True
    )
    source = batches(options, rank)
    turns = itertools.cycle(range(options.ranks))

    def step() -> None:
        for left in reversed(range(options.accumulate)):
            batch = next(source)
            if options.long_samples == "on-one-rank":
                batch = batch.repeat(1 + options.ranks if next(turns) == rank else 1, 1)
            elif options.long_samples == "spread":
                batch = batch.repeat(2, 1)
            with model.no_sync() if left else contextlib.nullcontext():
                model(batch).sum().backward()

    return step


def pipeline_step(options: argparse.Namespace, rank: int) -> Callable[[], None]:
    layers = nn.Sequential(*(Layer(options.weights) for _ in range(options.layers[rank])))
    stage = pipelining.PipelineStage(layers, rank, options.ranks, torch.device("cpu"))
    schedule = pipelining.ScheduleGPipe(
        stage, options.micro_batches, loss_fn=lambda output, _: output.square().sum()
    )
    batch = torch.zeros(4 * BATCH, WIDTH)

    def step() -> None:
        inputs = [batch] if rank == 0 else []
        schedule.step(*inputs, target=batch if stage.is_last else None)

    return step


def train(rank: int, options: argparse.Namespace, meeting_place: str) -> None:
    torch.set_num_threads(1)
    distributed.init_process_group(
        "gloo", init_method=f"file://{meeting_place}/store", rank=rank, world_size=options.ranks
    )
    step = (pipeline_step if options.micro_batches else data_parallel_step)(options, rank)
    plan = profiler.schedule(wait=0, warmup=WARM_UP_STEPS, active=options.steps, repeat=1)
    seconds = []
    with profiler.profile(activities=[profiler.ProfilerActivity.CPU], schedule=plan) as recording:
        for _ in range(WARM_UP_STEPS + options.steps):
            start = time.monotonic()
            step()
            seconds.append(time.monotonic() - start)
            recording.step()
    recording.export_chrome_trace(f"rank{rank}.json")
    distributed.barrier()
    if rank == 0:
        print(sum(seconds[WARM_UP_STEPS:]) / (options.steps * options.accumulate * BATCH))
    distributed.destroy_process_group()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--ranks", type=int, default=4)
    add("--steps", type=int, default=8, help="that the profiler records")
    add("--layers", type=int, nargs="+", default=[8], help="of the model, or of each stage")
    add("--weights", type=int, default=4096, help="of each layer")
    add("--read-ms", type=float, default=0, help="to read one sample")
    add("--batch-factor", type=int, default=1, help="multiplies the batch's size")
    add("--slow-rank", type=int, help="the last two options apply to this rank alone")
    add("--long-samples", choices=["on-one-rank", "spread"], help="double the work of each step")
    add("--workers", type=int, default=0, help="the DataLoader's num_workers")
    add("--loader", action=argparse.BooleanOptionalAction, default=True, help="use a DataLoader")
    add("--bucket-cap-mb", type=float, default=25)
    add("--accumulate", type=int, default=1, help="micro-batches for each all-reduce")
    add("--micro-batches", type=int, default=0, help="run a pipeline with a stage on each rank")
    options = parser.parse_args()
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    with tempfile.TemporaryDirectory() as meeting_place:
        torch.multiprocessing.spawn(train, (options, meeting_place), nprocs=options.ranks)


if __name__ == "__main__":
    main()
