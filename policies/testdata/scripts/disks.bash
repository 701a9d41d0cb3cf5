set -euo pipefail
exec > >(tee /var/log/boot.log) 2>&1
disks=($(lsblk -dno NAME | grep '^nvme[1-9]'))
if [ "${#disks[@]}" -gt 1 ]; then
  mdadm --create /dev/md0 --level=0 --raid-devices=${#disks[@]} "${disks[@]/#//dev/}"
elif [[ -n ${disks[0]:-} && $HOSTNAME =~ ^ip-[0-9]+ ]]; then
  device=/dev/${disks[0]}
else
  echo "no disk on $(hostname)" >&2
fi
for dir in data logs; do mkdir -p "/mnt/$dir"; done
