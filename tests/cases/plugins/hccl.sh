# shellcheck shell=bash
# Writes synthetic Ascend databases for hccl_databases.case. Their tables have the columns that the
# profiler and msprof-analyze write, and their figures are invented.

# rank_tables FILE RANK: an allReduce of ranks 4 and 5, which are 0 and 1 in their communicator.
rank_tables() {
  local own=$(($2 - 4)) peer=$((5 - $2)) suffix=416611827809 where="'step3', 'collective'"
  sqlite3 "$1" "
    CREATE TABLE CommAnalyzerBandwidth (hccl_op_name TEXT, group_name TEXT, transport_type TEXT,
      transit_size NUMERIC, transit_time NUMERIC, bandwidth NUMERIC, large_packet_ratio NUMERIC,
      package_size NUMERIC, count NUMERIC, total_duration NUMERIC, step TEXT, type TEXT);
    INSERT INTO CommAnalyzerBandwidth VALUES
      ('hcom_allReduce__1_1', '$suffix', 'HCCS', 5, 0.25, 20, 0, 1, 1, 0.05, $where),
      ('hcom_allReduce__1_1', '$suffix', 'SDMA', 5, 0.25, 20, 0, 0, 0, 0, $where),
      ('hcom_allReduce__1_1', '$suffix', 'HCCS', 5, 0.25, 20, 0, 2, 2, 0.2, $where);
    CREATE TABLE CommAnalyzerMatrix (hccl_op_name TEXT, group_name TEXT, src_rank TEXT,
      dst_rank TEXT, transport_type TEXT, transit_size NUMERIC, transit_time NUMERIC,
      bandwidth NUMERIC, step TEXT, type TEXT, op_name TEXT);
    INSERT INTO CommAnalyzerMatrix VALUES
      ('allreduce-total', '$suffix', $own, $own, 'LOCAL', 1, 0.01, 100, $where, NULL),
      ('allreduce-total', '$suffix', $own, $peer, 'HCCS', 5, 0.25, 20, $where, NULL);
    CREATE TABLE StepTraceTime (deviceId INTEGER, step TEXT, computing NUMERIC,
      communication_not_overlapped NUMERIC, overlapped NUMERIC, free NUMERIC, bubble NUMERIC);
    INSERT INTO StepTraceTime VALUES (0, '3', 900$2, 2000.5, 10, 300, 0);
    CREATE TABLE CommAnalyzerTime (hccl_op_name TEXT, group_name TEXT, start_timestamp NUMERIC,
      elapse_time NUMERIC, transit_time NUMERIC, wait_time NUMERIC, synchronization_time NUMERIC,
      idle_time NUMERIC, step TEXT, type TEXT);
    INSERT INTO CommAnalyzerTime VALUES
      ('hcom_allReduce__1_1', '$suffix', 1695115378810042.5, $2, 1, 2, 1, $2 - 3, $where)"
}

# ranks: the folders p/r4_ascend_pt and p/r5_ascend_pt, whose output folders are $R4 and $R5.
R4=p/r4_ascend_pt/ASCEND_PROFILER_OUTPUT
R5=p/r5_ascend_pt/ASCEND_PROFILER_OUTPUT
ranks() {
  mkdir -p $R4 $R5
  echo '{}' | tee p/r4_ascend_pt/profiler_info_4.json > p/r5_ascend_pt/profiler_info_5.json
  rank_tables $R4/analysis.db 4
  rank_tables $R5/analysis.db 5
}

# timeline FILE: the communicator with the id "a" has the suffix 416611827809.
timeline() {
  sqlite3 "$1" "
    CREATE TABLE STRING_IDS (id, value); CREATE TABLE TASK (startNs);
    CREATE TABLE META_DATA (name TEXT, value TEXT);
    INSERT INTO META_DATA VALUES ('SCHEMA_VERSION', '1.0.0'),
      ('parallel_group_info', '{\"a\": {\"group_name\": \"tp\"}}'),
      ('distributed_args', '{\"world_size\": 8, \"rank\": 4}')"
}

# merged FILE: a current merged database, in which communicator 7 has two rank sets.
merged() {
  sqlite3 "$1" "
    CREATE TABLE CommunicationGroupMapping (type TEXT, rank_set TEXT, group_name TEXT,
      pg_name TEXT);
    INSERT INTO CommunicationGroupMapping VALUES
      ('p2p', '(0,8)', '7', 'pp'), ('collective', '(8,0,16)', '7', 'pp');
    CREATE TABLE ClusterCommunicationTime (step TEXT, rank_id INTEGER, hccl_op_name TEXT,
      group_name TEXT, start_timestamp REAL, elapsed_time REAL, transit_time REAL, wait_time REAL,
      synchronization_time REAL, idle_time REAL, synchronization_time_ratio REAL,
      wait_time_ratio REAL);
    INSERT INTO ClusterCommunicationTime VALUES
      ('step2', 0, 'hcom_allGather__1_1', '7', 1000, 9, 3, 1, 0, 5, 0, 0),
      ('step2', 8, 'hcom_send__1_2', '7', 2000, 6, 0, 0, 0, 6, 0, 0),
      ('step2', 0, 'Total Op Info', '7', 0, 99, 3, 1, 0, 5, 0, 0.7);
    CREATE TABLE ClusterCommunicationMatrix (step TEXT, hccl_op_name TEXT, group_name TEXT,
      src_rank REAL, dst_rank REAL, transport_type TEXT, op_name TEXT, transit_size REAL,
      transit_time REAL, bandwidth REAL);
    INSERT INTO ClusterCommunicationMatrix VALUES
      ('step2', 'allgather-total', '7', 0, 8, 'RDMA', '', 48, 2, 24);
    CREATE TABLE ClusterStepTraceTime (step TEXT, type TEXT, \"index\" TEXT, computing NUMERIC,
      communication_not_overlapped NUMERIC, overlapped NUMERIC, free NUMERIC, bubble NUMERIC);
    INSERT INTO ClusterStepTraceTime VALUES ('2', 'rank', '0', 1, 2, 3, 4, 0),
      ('2', 'rank', '8', 5, 6, 7, 8, 0), ('2', 'stage', '(0,8)', 5, 6, 7, 8, 0)"
}

# old_merged FILE: a merged database whose totals mix the communicators 7 and 9.
old_merged() {
  sqlite3 "$1" "
    CREATE TABLE CommunicationGroup (type TEXT, rank_set TEXT);
    INSERT INTO CommunicationGroup VALUES ('collective', '(0,1)');
    CREATE TABLE ClusterCommAnalyzerTime (rank_set TEXT, step TEXT, rank_id INTEGER,
      hccl_op_name TEXT, group_name TEXT, start_timestamp NUMERIC, elapsed_time NUMERIC);
    INSERT INTO ClusterCommAnalyzerTime VALUES ('(1,0)', 'step', 0, 'Total Op Info', '', 0, 7),
      ('(1,0)', 'step', 0, 'a_1', '7', 10, 1), ('(1,0)', 'step', 0, 'a_2', '7', 20, 2),
      ('(1,0)', 'step', 0, 'b_1', '9', 30, 4);
    CREATE TABLE ClusterCommAnalyzerMatrix (rank_set TEXT, step TEXT, hccl_op_name TEXT,
      group_name TEXT, src_rank TEXT, dst_rank TEXT, transit_size NUMERIC, transit_time NUMERIC);
    INSERT INTO ClusterCommAnalyzerMatrix VALUES ('(1,0)', 'step', 'a-total', '7', 0, 1, 1, 1),
      ('(1,0)', 'step', 'b-total', '9', 0, 1, 2, 1),
      ('(1,0)', 'step', 'Total Op Info', '', 0, 1, 3, 2)"
}

# many_steps FILE: 300 steps, of which 10 lie in each of the pages 3 to 32. A page has 1024 bytes.
many_steps() {
  sqlite3 "$1" "
    PRAGMA page_size = 1024;
    CREATE TABLE ClusterStepTraceTime (step, type, \"index\", computing,
      communication_not_overlapped, free, filler);
    INSERT INTO ClusterStepTraceTime SELECT value, 'rank', 0, 1, 1, 1, zeroblob(80)
      FROM generate_series(1, 300)"
}

# show REPORT INPUT COLUMN...
show() { analyzer --report="$1" --format=tsv "$2" | columns "${@:3}"; }
