#!/bin/bash
# Serves the model with vLLM, split over the job's GPUs. For one node,
# `batchmate serve --submit --vllm PATH` drafts this job for your site instead.
# Run `batchmate fetch` first, and submit from the environment that has batchmate:
#   export BATCHMATE_VLLM=/path/to/its/own/environment/bin/vllm
#   sbatch --partition=NAME serve-vllm.sbatch [OPTIONS OF VLLM]
# With --nodes=N the model is pipelined over nodes, which vLLM connects without a token: that needs
# a firewall around the job, and BATCHMATE_VLLM_FIREWALLED=1.
# To keep a server up, put all options in this file, and add to the command, before the `--`:
#   --until 2031-05-17 --successor /path/to/this/file
#SBATCH --job-name=batchmate-vllm
#SBATCH --time=04:00:00
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --gres=gpu:2
#SBATCH --cpus-per-task=8
#SBATCH --mem=64G
#SBATCH --requeue
#SBATCH --signal=B:USR1@90
#SBATCH --output=%x-%j.out

export HF_HUB_OFFLINE=1
servers="${BATCHMATE_MODEL_SERVERS:-${XDG_DATA_HOME:-$HOME/.local/share}/batchmate/servers}"

# With exec, the scheduler's signals reach the server, which then finishes its requests.
exec batchmate serve --vllm "${BATCHMATE_VLLM:-vllm}" --host 0.0.0.0 --port 0 \
    --publish "$servers" -- "$@"
