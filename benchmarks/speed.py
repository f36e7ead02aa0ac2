"""Speed and memory in one run: a turn on our engine, on a peer and by the baseline.

python -m benchmarks.speed benchmarks/cases/batch-5.jsonl [--every N] [--peer URL]
"""

from assistant.model.settings import model_settings
from benchmarks import serving
from benchmarks.conversations import case_parser, chosen_cases, median_s, table
from benchmarks.ways import results_of


def main() -> None:
    parser = case_parser(__doc__)
    parser.add_argument("--peer", help="an endpoint, such as llama.cpp, for the same agent")
    parser.add_argument("--baseline-every", type=int, default=1, help="it is slow: thin out again")
    parser.add_argument("--memory", action="store_true", help="also many clients, and memory")
    args, model = parser.parse_args(), model_settings().local_name
    cases = chosen_cases(args)
    others = {f"batchmate:{args.peer}": cases} if args.peer else {}
    others["baseline"] = cases[:: args.baseline_every]
    results = {
        way: results_of(way, own, args.results)
        for way, own in ({"batchmate": cases} | others).items()
    }
    print(table(results))
    for way, own in others.items():
        ratio = median_s(results[way]) / median_s(results_of("batchmate", own, args.results))
        print(f"batchmate's median turn is {ratio:.1f} times as fast as that of {way}", flush=True)
    if not args.memory:
        return
    with serving.own_server(model) as (backend, _):
        serving.throughput(backend, [1, 8])
        serving.fill_cache(backend)
    with serving.own_server(serving.TINY) as (backend, server):
        serving.flat_memory(backend, server, 1000)


if __name__ == "__main__":
    main()
