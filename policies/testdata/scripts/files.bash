# The service's settings.
cat >/etc/shop.conf <<EOF
workers=$(nproc)
motd=it's ${USER:-root}
EOF
tee /etc/cron.d/shop <<-'END' >/dev/null
	0 * * * * root echo `date` $(
	END
declare -A ports=([web]=80 [api.v2]=8080)
for ((i = 0; i < 3; i++)); do echo "${ports[web]}"; done
( cd /opt && tar xzf shop.tgz ) &
awk '{ print $1 }' /proc/loadavg | sed -e "s/\./,/" \
  >/run/load
