#!/usr/bin/env bash
# Fills the current folder with what the manual's commands read. The shipped samples stand in for
# the reader's own logs, and the two links make paths work as they do in the checkout.
set -euo pipefail

ln -s "$SOURCE/docs" "$SOURCE/plugins" .
cp -r plugins/toil/sample/jobstore plugins/bigslice/sample/trace.json plugins/ducc/sample/* .
cp plugins/chrome/sample/primes.json main.json
cp "$SOURCE/tests/fixtures/toil/sample-raw.json" stats.json
tar xf plugins/hccl/sample/profile.tar.zst
for name in eventlog old.log new.log; do cp plugins/spark/sample/*.zstd "$name"; done
zip -q eventLogs-app.zip eventlog
install -D "$BUILD/tests/example_template.so" build/myformat.so
cp -r "$SOURCE/sdk/template/sample" .
mkdir spark-logs runs
cp eventlog spark-logs
cp -r jobstore trace.json logs/4021 profile eventlog main.json runs
cp -r plugins/{cromwell,nextflow,otel,parallel,slurm,snakemake}/sample/* .
cp "$SOURCE/tests/fixtures/slurm/cromwell-jobs.txt" .
printf '%s\n' job,step,host,started,elapsed,exit_code,max_rss 1,draw,a,2026-03-02T09:00,60,0,9 >farm.csv
