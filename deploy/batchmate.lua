-- Lmod's modulefile. deploy/install-client copies it to PREFIX/modulefiles/batchmate.lua; link to
-- that folder with `module use`, or copy the file into your own tree. See docs/centre.md.
local prefix = "/opt/batchmate-client"

whatis("Description: Answers questions about the cluster, and drafts, checks and submits jobs")
help([[
batchmate ask "How do I get a GPU?"
batchmate draft --time 2h --command 'python train.py' -o job.sh
batchmate submit job.sh
batchmate why JOB
]])

prepend_path("PATH", pathJoin(prefix, "bin"))
-- Unset, the variable means /etc/xdg, which other programs must go on reading.
if not os.getenv("XDG_CONFIG_DIRS") then
    append_path("XDG_CONFIG_DIRS", "/etc/xdg")
end
prepend_path("XDG_CONFIG_DIRS", pathJoin(prefix, "etc"))
