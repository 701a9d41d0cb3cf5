retry() {
  local tries=0
  until "$@"; do
    (( tries++ > 5 )) && return 1
    sleep $(( tries * 2 ))
  done
}
retry dnf install -y nginx || { echo 'gave up'; false; }
case "$(uname -m)" in
  x86_64|amd64) arch=amd64 ;;
  *) arch=`uname -m` ;;
esac
while read -r name value; do sysctl -w "$name=$value"; done </etc/shop/sysctl
