#!/usr/bin/env python3
"""Write a synthetic Ascend HCCL communication profile of any size into the directory OUT.

The run is simulated: servers of eight devices, meshed by HCCS and joined by RDMA, train a model
with tensor, data and (optionally) pipeline parallelism. A collective ends once its last rank has
arrived and its slowest link is done. An event is one operator on one rank, about 1 kB of JSON;
whole training steps are written until there are at least --events of them.
"""

from __future__ import annotations

import argparse
import json
import random
import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple

DEVICES_PER_SERVER = 8
TRANSPORTS = ("RDMA", "HCCS", "PCIE", "SDMA", "SIO")
GB_PER_S = {"HCCS": 19.5, "RDMA": 24.4, "LOCAL": 330.0}  # 1 GB/s is 1 MB/ms
LATENCY_MS = {"HCCS": 0.0012, "RDMA": 0.0095, "LOCAL": 0.0012}
LARGE_PACKET_MB = {"HCCS": 32.0, "RDMA": 0.5}
LAUNCH_MS = 0.011
ACTIVATION_MB, GRADIENT_MB, SCALAR_MB = 83.88608, 131.072, 8e-06
EPOCH_US = 1_764_246_877_000_000
FIRST_STEP = 11
UNUSED = (
    '{"Transit Size(MB)": 0, "Transit Time(ms)": 0, "Bandwidth(GB/s)": 0, '
    '"Large Packet Ratio": 0, "Size Distribution": {}}'
)

Json = dict[str, Any]
Link = tuple[int, int]


class Event(NamedTuple):
    start_us: float
    elapse: float
    transit: float
    wait: float
    sync: float
    transport: str
    packet_mb: float
    packets: int
    link_ms: float


@dataclass
class Group:
    """A communicator, with what it did in the current step."""

    role: str
    label: str
    ranks: list[int]
    suffix: str
    calls: int = 0
    operators: dict[str, dict[int, Event]] = field(default_factory=dict)
    samples: dict[tuple[str, Link], list[tuple[float, float, str]]] = field(
        default_factory=lambda: defaultdict(list)
    )

    def next_name(self, kind: str) -> str:
        return f"hcom_{kind}__{self.suffix[-3:]}_{self.calls}_1"


def suffix_of(label: str) -> str:
    high = low = 0
    for byte in label.encode():
        high, low = (high * 29 + byte) % 2**32, (low * 131 + byte) % 2**32
    return str(high << 32 | low)


def ratio(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0


def ticks(ms: float) -> float:
    """Round to the device timer's 20 ns."""
    return int(ms * 50_000 + 0.5) / 50_000


def transport_of(source: int, target: int) -> str:
    if source == target:
        return "LOCAL"
    return "HCCS" if source // DEVICES_PER_SERVER == target // DEVICES_PER_SERVER else "RDMA"


class Cluster:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.random = random.Random(options.seed)
        count, tp = options.ranks, options.tp
        self.per_stage = count // options.pp
        self.now = [self.random.uniform(0, 0.3) for _ in range(count)]
        self.computed = [0.0] * count
        self.pace = [self.random.gauss(1, options.jitter / 4) for _ in range(count)]
        for rank, factor in options.slow_rank:
            self.pace[int(rank)] *= factor
        self.slow_links = {(int(a), int(b)): factor for a, b, factor in options.slow_link}
        self.link_rates: dict[Link, tuple[float, float]] = {}
        skew = options.clock_skew_ms
        self.offsets = [self.random.uniform(-skew, skew) for _ in range(count)]
        self.groups: list[Group] = []
        self.world = self.add("default_group", list(range(count)))
        self.tensor = [self.add("tp", list(range(r, r + tp))) for r in range(0, count, tp)]
        self.data = [
            self.add("dp", list(range(first + lane, first + self.per_stage, tp)))
            for first in range(0, count, self.per_stage)
            for lane in range(tp)
        ]
        self.pipes = [
            self.add("pp", [rank, rank + self.per_stage]) for rank in range(count - self.per_stage)
        ]

    def add(self, role: str, ranks: list[int]) -> Group:
        label = f"group_name_{len(self.groups)}"
        self.groups.append(Group(role, label, ranks, suffix_of(label)))
        return self.groups[-1]

    def compute(self, ranks: list[int], ms: float) -> None:
        for rank in ranks:
            spent = ms * self.pace[rank] * self.random.lognormvariate(0, self.options.jitter)
            self.now[rank] += spent
            self.computed[rank] += spent

    def move(self, group: Group, kind: str, name: str, link: Link, mb: float, n: int) -> float:
        """Send n packets of mb each over a link; return the time that it takes."""
        if link not in self.link_rates:
            transport = transport_of(*link)
            speed = GB_PER_S[transport] * self.random.gauss(1, self.options.jitter / 2)
            speed /= self.slow_links.get(link, 1)
            self.link_rates[link] = LATENCY_MS[transport], speed
        latency, speed = self.link_rates[link]
        noise = 1 + self.options.jitter * self.random.random()
        ms = ticks(n * (latency + mb / speed) * noise)
        group.samples[kind, link].append((mb * n, ms, name))
        return ms

    def start_us(self, rank: int) -> float:
        return EPOCH_US + (self.now[rank] + self.offsets[rank // DEVICES_PER_SERVER]) * 1000

    def finish(self, rank: int, met: float, end: float, own: float, *traffic: Any) -> Event:
        """Close an operator whose ranks all met at `met`, and whose last link is done at `end`."""
        start_us, arrived = self.start_us(rank), self.now[rank]
        self.now[rank] = end + LAUNCH_MS * (1 + self.random.random() / 4)
        elapse = ticks(self.now[rank] - arrived)
        if self.options.no_wait_detail:
            return Event(start_us, elapse, 0, 0, 0, *traffic)
        wait, sync = ticks(end - arrived - own), ticks(met - arrived)
        return Event(start_us, elapse, own, wait, sync, *traffic)

    def collective(self, group: Group, kind: str, mb: float) -> None:
        """Run a collective: over a mesh inside a server, and over a ring across servers."""
        ranks, size = group.ranks, len(group.ranks)
        if size == 1:
            return
        name, short = group.next_name(kind), kind.lower().removesuffix("scatter")
        group.calls += 1
        packet = max(round(mb / size, 6), SCALAR_MB)
        rounds = 2 if kind == "allReduce" else 1
        mesh = transport_of(ranks[0], ranks[-1]) == "HCCS"
        sent = {}
        for index, rank in enumerate(ranks):
            peers = [r for r in ranks if r != rank] if mesh else [ranks[(index + 1) % size]]
            n = rounds if mesh else rounds * (size - 1)
            self.move(group, short, name, (rank, rank), packet, 1)
            times = [self.move(group, short, name, (rank, peer), packet, n) for peer in peers]
            transport = transport_of(rank, peers[0])
            sent[rank] = max(times), transport, packet, n * len(peers), sum(times)
        met = max(self.now[rank] for rank in ranks)
        end = met + max(traffic[0] for traffic in sent.values())
        group.operators[name] = {rank: self.finish(rank, met, end, *sent[rank]) for rank in ranks}

    def hand_over(self, group: Group, source: int, target: int) -> None:
        send, receive, mb = group.next_name("send"), group.next_name("receive"), ACTIVATION_MB / 4
        group.calls += 1
        self.move(group, "send", send, (source, source), mb, 1)
        self.move(group, "receive", receive, (target, target), mb, 1)
        ms = self.move(group, "send", send, (source, target), mb, 1)
        met, transport = max(self.now[source], self.now[target]), transport_of(source, target)
        sent = self.finish(source, met, met + ms, ms, transport, mb, 1, ms)
        group.operators[send] = {source: sent}
        group.operators[receive] = {target: self.finish(target, met, met + ms, 0, "", 0, 0, 0)}

    def layers(self, stage: int, backward: bool) -> None:
        """Pass once over a stage's layers. A second stage has a fifth more work than the first."""
        work = (2 if backward else 1) * (1.2 if stage else 1)
        for layer in range(self.options.layers):
            for group in self.tensor:
                if group.ranks[0] // self.per_stage == stage:
                    self.compute(group.ranks, 0.4 * work)
                    self.collective(group, "allGather", ACTIVATION_MB)
                    self.compute(group.ranks, 4.0 * work)
                    self.collective(group, "reduceScatter", ACTIVATION_MB)
            if backward and (layer % 4 == 3 or self.options.tp == 1):
                for group in self.data:
                    if group.ranks[0] // self.per_stage == stage:
                        self.collective(group, "allReduce", GRADIENT_MB)

    def step(self, stalled: bool) -> None:
        for group in self.groups:
            group.operators.clear()
            group.samples.clear()
        self.computed = [0.0] * len(self.now)
        if stalled:
            self.now[self.random.randrange(len(self.now))] += self.options.stall_ms
        self.layers(0, backward=False)
        if self.pipes:
            for group in self.pipes:
                self.hand_over(group, group.ranks[0], group.ranks[1])
            self.layers(1, backward=False)
            self.layers(1, backward=True)
            for group in self.pipes:
                self.hand_over(group, group.ranks[1], group.ranks[0])
        self.layers(0, backward=True)
        for group in self.data:
            self.compute(group.ranks, 0.2)
            self.collective(group, "allReduce", GRADIENT_MB / 4)
        for _ in range(2):  # the gradient norm and the loss
            self.compute(self.world.ranks, 1.5)
            self.collective(self.world, "allReduce", SCALAR_MB)


def event_json(e: Event) -> str:
    used = dict.fromkeys(TRANSPORTS, UNUSED)
    if e.packets:
        mb = e.packet_mb * e.packets
        head = (
            f'{{"Transit Size(MB)": {mb}, "Transit Time(ms)": {e.link_ms}, '
            f'"Bandwidth(GB/s)": {ratio(mb, e.link_ms)}, "Large Packet Ratio": '
        )
        large = float(e.packet_mb > LARGE_PACKET_MB[e.transport])
        sizes = f'{{"{e.packet_mb}": [{e.packets}, {e.link_ms}]}}'
        used[e.transport] = f'{head}{large}, "Size Distribution": {sizes}}}'
        if e.transport == "HCCS":
            used["SDMA"] = head + '0, "Size Distribution": {}}'
    bandwidth = ", ".join([f'"{name}": {text}' for name, text in used.items()])
    return (
        f'{{"Communication Time Info": {{"Start Timestamp(us)": {e.start_us}, '
        f'"Elapse Time(ms)": {e.elapse}, "Transit Time(ms)": {e.transit}, '
        f'"Wait Time(ms)": {e.wait}, "Synchronization Time(ms)": {e.sync}, '
        f'"Idle Time(ms)": {e.elapse - e.transit - e.wait}, '
        f'"Wait Time Ratio": {ratio(e.wait, e.wait + e.transit)}, '
        f'"Synchronization Time Ratio": {ratio(e.sync, e.sync + e.transit)}}}, '
        f'"Communication Bandwidth Info": {{{bandwidth}}}}}'
    )


def total_json(events: list[Event]) -> str:
    transit, wait = sum(e.transit for e in events), sum(e.wait for e in events)
    sync = sum(e.sync for e in events)
    times = {
        "Elapse Time(ms)": sum(e.elapse for e in events),
        "Transit Time(ms)": transit,
        "Wait Time(ms)": wait,
        "Synchronization Time(ms)": sync,
        "Idle Time(ms)": sum(e.elapse - e.transit - e.wait for e in events),
        "Wait Time Ratio": ratio(wait, wait + transit),
        "Synchronization Time Ratio": ratio(sync, sync + transit),
    }
    bandwidth = {}
    for name in TRANSPORTS:
        used = [e for e in events if e.transport == name.replace("SDMA", "HCCS")]
        sizes: dict[float, list[float]] = defaultdict(lambda: [0, 0])
        for e in used if name != "SDMA" else []:
            sizes[e.packet_mb][0] += e.packets
            sizes[e.packet_mb][1] += e.link_ms
        mb, ms = sum(e.packet_mb * e.packets for e in used), sum(e.link_ms for e in used)
        bandwidth[name] = {
            "Transit Time(ms)": ms,
            "Transit Size(MB)": mb,
            "Size Distribution": sizes,
            "Bandwidth(GB/s)": ratio(mb, ms),
        }
    return json.dumps({"Communication Time Info": times, "Communication Bandwidth Info": bandwidth})


def link_json(link: Link, mb: float, ms: float, name: str = "") -> Json:
    return {
        "Transport Type": transport_of(*link),
        "Transit Size(MB)": mb,
        "Transit Time(ms)": ms,
        "Bandwidth(GB/s)": ratio(mb, ms),
        "Op Name": name,
    }


def matrix_of(group: Group) -> dict[str, dict[Link, Json]]:
    """Summarise each link by operator type: its best, middle and worst calls, and their sum."""
    matrix: dict[str, dict[Link, Json]] = defaultdict(dict)
    for (kind, link), samples in group.samples.items():
        calls = sorted(samples, key=lambda call: call[1] / call[0])
        picks = {"top1": 0, "middle": len(calls) // 2}
        picks |= {f"bottom{n}": -n for n in (1, 2, 3) if n <= len(calls)}
        for label, index in picks.items():
            matrix[f"{kind}-{label}@{group.suffix}"][link] = link_json(link, *calls[index])
        mb, ms = sum(call[0] for call in calls), sum(call[1] for call in calls)
        matrix[f"{kind}-total@{group.suffix}"][link] = link_json(link, mb, ms)
    return matrix


def braces(members: dict[Any, str]) -> str:
    return "{" + ", ".join([f'"{key}": {text}' for key, text in members.items()]) + "}"


class MergedWriter:
    """Writes msprof-analyze's layout. That is ordered by rank set, so each set has a spool."""

    def __init__(self, cluster: Cluster, out: Path) -> None:
        self.cluster, self.out = cluster, out
        self.scratch = tempfile.TemporaryDirectory(dir=out)
        self.sets: dict[tuple[int, ...], list[Group]] = defaultdict(list)
        for group in cluster.groups:
            if len(group.ranks) > 1:
                self.sets[tuple(group.ranks)].append(group)

    def spool(self, name: str, index: int, mode: str) -> IO[str]:
        return Path(self.scratch.name, f"{index}.{name}").open(mode)

    def step(self, step: int) -> None:
        for index, groups in enumerate(self.sets.values()):
            times: dict[str, str] = {}
            links: dict[str, str] = {}
            for group in groups:
                self.add(group, times, links)
            for name, members in (("communication", times), ("communication_matrix", links)):
                with self.spool(name, index, "a") as file:
                    file.write(f'{", " * (step > FIRST_STEP)}"step{step}": {braces(members)}')

    @staticmethod
    def add(group: Group, times: dict[str, str], links: dict[str, str]) -> None:
        total = f"Total Op Info@{group.suffix}"
        by_rank: dict[int, list[Event]] = defaultdict(list)
        for name, events in group.operators.items():
            times[f"{name}@{group.suffix}"] = braces({r: event_json(e) for r, e in events.items()})
            for rank, event in events.items():
                by_rank[rank].append(event)
        times[total] = braces({rank: total_json(events) for rank, events in by_rank.items()})
        matrix = matrix_of(group)
        sums: dict[Link, list[float]] = defaultdict(lambda: [0, 0])
        for cells in [cells for name, cells in matrix.items() if "-total@" in name]:
            for link, cell in cells.items():
                sums[link][0] += cell["Transit Size(MB)"]
                sums[link][1] += cell["Transit Time(ms)"]
        matrix[total] = {link: link_json(link, mb, ms) for link, (mb, ms) in sums.items()}
        for name, cells in matrix.items():
            links[name] = json.dumps({f"{a}-{b}": cell for (a, b), cell in cells.items()})

    def close(self) -> None:
        for name in ("communication", "communication_matrix"):
            with (self.out / f"cluster_{name}.json").open("w") as file:
                for index, ranks in enumerate(self.sets):
                    file.write(f'{", " if index else "{"}"{ranks}": {{')
                    with self.spool(name, index, "r") as part:
                        shutil.copyfileobj(part, file)
                    file.write("}")
                file.write("}")
        self.scratch.cleanup()
        listing: Json = {"collective": [], "p2p": [], "comm_group_parallel_info": []}
        for group in [group for groups in self.sets.values() for group in groups]:
            kind = "p2p" if group.role == "pp" else "collective"
            listing[kind].append(group.ranks)
            names = {"group_name": group.suffix, "group_id": group.label, "pg_name": group.role}
            listing["comm_group_parallel_info"].append(
                {"type": kind, "rank_set": group.ranks} | names
            )
        (self.out / "communication_group.json").write_text(json.dumps(listing))


class RanksWriter:
    """Writes the PyTorch profiler's layout: a folder per rank, and links by group-local rank."""

    def __init__(self, cluster: Cluster, out: Path) -> None:
        self.cluster, self.began = cluster, list(cluster.now)
        self.folders: list[Path] = []
        for rank in cluster.world.ranks:
            worker = f"node{rank // DEVICES_PER_SERVER}_{41000 + rank}"
            home = out / f"{worker}_20251127123437{rank % 1000:03}_ascend_pt"
            self.folders.append(home / "ASCEND_PROFILER_OUTPUT")
            self.folders[-1].mkdir(parents=True)
            (home / f"profiler_info_{rank}.json").write_text(json.dumps({"rank_id": rank}))
            roles = {
                g.label: {
                    "group_name": g.role,
                    "group_rank": g.ranks.index(rank),
                    "global_ranks": g.ranks,
                }
                for g in cluster.groups
                if rank in g.ranks
            }
            (home / "profiler_metadata.json").write_text(json.dumps({"parallel_group_info": roles}))
            self.append(
                rank,
                "step_trace_time.csv",
                "Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,"
                "Bubble,Communication(Not Overlapped and Exclude Receive),Preparing\n",
            )

    def append(self, rank: int, name: str, text: str) -> None:
        with (self.folders[rank] / name).open("a") as file:
            file.write(text)

    def step(self, step: int) -> None:
        matrices = [matrix_of(group) for group in self.cluster.groups]
        for rank in self.cluster.world.ranks:
            events: dict[str, dict[str, Event]] = {"p2p": {}, "collective": {}}
            links: dict[str, Json] = {"p2p": {}, "collective": {}}
            for group, matrix in zip(self.cluster.groups, matrices):
                if rank not in group.ranks:
                    continue
                section, local = "p2p" if group.role == "pp" else "collective", group.ranks.index
                for name, ranks in group.operators.items():
                    if rank in ranks:
                        events[section][f"{name}@{group.suffix}"] = ranks[rank]
                for name, cells in matrix.items():
                    own = {f"{local(a)}-{local(b)}": c for (a, b), c in cells.items() if a == rank}
                    if own:
                        links[section][name] = own
            sections = {}
            for section, named in events.items():
                members = {n: event_json(e) for n, e in sorted(named.items(), key=lambda x: x[1])}
                if named:
                    members["Total Op Info"] = total_json(list(named.values()))
                sections[section] = braces(members)
            head = f'{", " if step > FIRST_STEP else "{"}"step{step}": '
            self.append(rank, "communication.json", head + braces(sections))
            self.append(rank, "communication_matrix.json", head + json.dumps(links))
            self.trace(rank, step, events["p2p"] | events["collective"])
        self.began = list(self.cluster.now)

    def trace(self, rank: int, step: int, events: dict[str, Event]) -> None:
        whole = (self.cluster.now[rank] - self.began[rank]) * 1000
        busy = self.cluster.computed[rank] * 1000
        talk = sum(e.elapse for e in events.values()) * 1000
        bubble = sum(e.elapse for name, e in events.items() if "receive" in name) * 1000
        free = max(whole - busy - talk, 0)
        cells = (busy, talk, 0, talk, free, whole - bubble, bubble, talk - bubble, 0)
        row = ",".join(f"{cell:.2f}" for cell in cells)
        self.append(rank, "step_trace_time.csv", f"{step},{row}\n")

    def close(self) -> None:
        for rank in self.cluster.world.ranks:
            self.append(rank, "communication.json", "}")
            self.append(rank, "communication_matrix.json", "}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("out", type=Path, metavar="OUT")
    add("--events", type=int, required=True, metavar="N")
    add("--seed", type=int, default=1)
    add("--layout", choices=["merged", "ranks"], default="merged")
    add("--ranks", type=int, default=64)
    add("--tp", type=int, choices=[1, 2, 4, 8], default=8, help="ranks in a tensor-parallel group")
    add("--pp", type=int, choices=[1, 2], default=1, help="pipeline stages")
    add("--layers", type=int, default=32, help="layers in a stage")
    add("--jitter", type=float, default=0.03, help="relative noise of every duration")
    add("--clock-skew-ms", type=float, default=0.2, help="how far a server's clock may be off")
    add("--stall-ms", type=float, default=0, help="pause one rank once, in the second step")
    add("--no-wait-detail", action="store_true", help="report all time as idle, as real runs may")
    slow: Json = {"type": float, "action": "append", "default": []}
    add("--slow-rank", nargs=2, metavar=("RANK", "FACTOR"), **slow)
    add("--slow-link", nargs=3, metavar=("FROM", "TO", "FACTOR"), **slow)
    options = parser.parse_args()
    if options.ranks < 2 or options.ranks % (options.tp * options.pp):
        parser.error("--ranks must be a multiple of --tp times --pp, and at least 2")
    if options.out.exists() and any(options.out.iterdir()):
        parser.error(f"{options.out} is not empty")

    options.out.mkdir(parents=True, exist_ok=True)
    cluster = Cluster(options)
    writer: MergedWriter | RanksWriter
    if options.layout == "merged":
        writer = MergedWriter(cluster, options.out)
    else:
        writer = RanksWriter(cluster, options.out)
    step, written = FIRST_STEP, 0
    while written < max(options.events, 1):
        cluster.step(stalled=step == FIRST_STEP + 1)
        writer.step(step)
        written += sum(len(events) for g in cluster.groups for events in g.operators.values())
        step += 1
    writer.close()
    print(f"{written} events in {step - FIRST_STEP} steps")


if __name__ == "__main__":
    main()
