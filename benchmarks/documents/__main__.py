import argparse
import asyncio

parser = argparse.ArgumentParser(prog="python -m benchmarks.documents")
parser.add_argument("run", choices=["growth", "index"])
parser.add_argument("--files", type=int, default=10_000)
options = parser.parse_args()

if options.run == "growth":
    from benchmarks.documents import growth

    growth.main()
else:
    from benchmarks.documents import indexing

    asyncio.run(indexing.main(options.files))
