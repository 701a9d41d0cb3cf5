- name: a here-document's last line is indented
  userData: |
    #!/bin/bash
    if true; then
      cat >/etc/shop.conf <<CONF
      workers=4
      CONF
    fi
  want: ['lt mandatory: line 5: the script does not parse']
- {name: a missing fi, userData: "#!/bin/bash\nif true; then\n  a\n", want: ['lt mandatory: line 2']}
- {name: an open quote, userData: "#!/bin/sh\necho it's\necho b\n", want: ['lt mandatory: line 2']}
- {name: a stray done, userData: "#!/usr/bin/env bash\necho a\ndone\n", want: ['lt mandatory: line 3']}
- {name: an open brace, userData: "#!/bin/bash\nf() {\n  a\n", want: ['lt mandatory: line 2']}
- {name: a here-document that ends the file, userData: "#!/bin/bash\ncat <<EOF\na\n", want: ['lt advisory: here-document']}
- {name: what bash parses only when it runs, userData: "#!/bin/bash\ncat <<EOF\nrun `it's\nEOF\n", want: ['lt advisory: probably']}
- {name: mixed line endings, userData: "#!/bin/sh\necho a\r\necho b\n", want: ['lt advisory: line 2: this line ends in CRLF']}
- {name: CRLF throughout, userData: "#!/bin/sh\r\nif a; then\r\n  cat <<E\r\nb\r\nE\r\nfi\r\n"}
- {name: another interpreter, userData: "#!/usr/bin/python3\nprint(\"it's\") if (\n1) else 2\n"}
- {name: a payload after exit, userData: "#!/bin/sh\ntail -n +4 \"$0\" | tar x\nexit 0\n((('\n"}
- name: bash's own syntax
  userData: |
    #!/bin/bash -xe
    exec > >(tee /var/log/a | logger -s 2>/dev/console) 2>&1
    declare -A m=([a-b]=1); [[ $a =~ ^(x|y)$ ]] && echo "${m[a-b]} ${a//\//_} $((1<<2))" <<<x
    case $1 in a) ;; *) ;& esac
    cat <<-'E'
    	it's `
    	E
- {name: nesting past the limit, userData: !gzip "#!/bin/sh\n@200000*( @", want: ['lt advisory: nests too deeply']}

- {name: a blank line before the shebang, userData: "\n#!/bin/sh\n", want: ['lt advisory: white space stands before']}
- name: the image tells the family
  resources:
    - {name: a, type: Instance, inputs: {ami: "resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-arm64", userData: " #!/bin/sh"}}
    - {name: b, type: Instance, inputs: {ami: "resolve:ssm:/aws/service/ami-amazon-linux-latest/amzn2-ami-hvm-x86_64-gp2", userData: " #!/bin/sh"}}
  want: ['a mandatory: exec format error']
- name: no shebang on AL2023
  group: AL2023_x86_64_STANDARD
  userData: &bare "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\n\necho a\n--B--\n"
  want: ['lt mandatory: part 1, line 7: the script has no #! line']
- {name: no shebang on AL2, group: AL2_x86_64, userData: *bare}
- {name: no shebang on the default family, group: default, userData: *bare, want: ['lt advisory: runs on AL2']}
- name: a boothook with no shebang on AL2023
  group: AL2023_x86_64_STANDARD
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/cloud-boothook\n\n#cloud-boothook\necho a\n--B\nContent-Type: text/cloud-boothook\n\n#cloud-boothook\n#!/bin/sh\n--B--\n"
  want: ['lt mandatory: part 1']
- {name: bare commands, userData: "yum install -y nginx\n", want: ['lt advisory: no #! line']}
- {name: a comment before the shebang, userData: "# set up\n#!/bin/sh\n", want: ['lt mandatory: line 2: this marker is not on the first line']}
- {name: a space in the marker, userData: "# cloud-config\npackages: [a]\n", want: ['lt mandatory: misspelt']}
- {name: a slip in the shebang, userData: "#/bin/bash\necho a\n", want: ['lt mandatory: misspelt']}
- {name: cloud-config with no marker, userData: "packages: [a]\n", want: ['lt advisory: no marker']}
- {name: white space and case in the marker, userData: "\n  #Cloud-Config\npackages: [a]\n"}
- {name: an include, userData: "#include\nhttps://example.com/a\n"}
- {name: Ignition, userData: '{"ignition": {"version": "3.4.0"}}', unchecked: no format}
- {name: an appliance's settings, userData: "type=dhcp-client\nhostname=fw\n", unchecked: no format}
- {name: Jinja is not parsed, userData: "## template: jinja\n#!/bin/sh\n{% if a %} (\n", unchecked: Jinja}

- {name: cloud-config that is not YAML, userData: "#cloud-config\nruncmd:\n\t- a\n", want: ['lt mandatory: line 3: it is not valid YAML']}
- {name: cloud-config that is a list, userData: "#cloud-config\n- a\n", want: ['lt mandatory: not a mapping']}
- {name: two documents, userData: "#cloud-config\na: b\n---\nc: d\n", want: ['lt mandatory: line 3']}
- {name: a document marker after the first line, userData: "#cloud-config\n---\npackages: [a]\nvendor_thing: b\nuser: c\n"}
- {name: a command with a colon, userData: "#cloud-config\nruncmd:\n  - echo a: b\n  - [echo, 1]\n  - 'echo c: d'\n", want: ['lt mandatory: line 3: this runcmd entry is a mapping']}
- {name: commands that are not a list, userData: "#cloud-config\nbootcmd: echo a\n", want: ['lt mandatory: not a list']}
- {name: commands twice, userData: "#cloud-config\nruncmd: [a]\nruncmd: [b]\n", want: ['lt mandatory: line 3: key "runcmd" is repeated']}
- {name: a misspelt key, userData: "#cloud-config\nwrite-files: []\n", want: ['lt advisory: did you mean "write_files"?']}
- name: files
  userData: "#cloud-config\nwrite_files:\n  - content: a\n  - {path: /b, content: {a: b}}\n  - {path: /c, permissions: 644}\n  - {path: /d, permissions: 0644}\n"
  want: ['lt mandatory: no path', 'lt mandatory: content is a mapping', 'lt advisory: decimal']
- name: an alias bomb
  userData: |
    #cloud-config
    a: &a [x, x, x, x, x, x, x, x, x, x]
    b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
    c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
    d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
    runcmd: [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
  want: ['lt advisory: more than 100,000 nodes']
- {name: an alias inside itself, userData: "#cloud-config\nruncmd: &a [*a]\n", want: ['lt advisory: 100,000 nodes']}
- {name: YAML nested past the limit, userData: !gzip "#cloud-config\na: @50000*[@", want: ['lt advisory: not checked']}

- name: indented MIME
  userData: "  MIME-Version: 1.0\n  Content-Type: multipart/mixed; boundary=B\n\n  --B\n"
  want: ['lt mandatory: white space stands before the first MIME header']
- name: a boundary that no line has
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=A\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/sh\n--B--\n"
  want: ['lt mandatory: no line opens a part']
- name: one wrong boundary line
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=A\n\n--A\nContent-Type: text/x-shellscript\n\n#!/bin/sh\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/sh\n--A--\n"
  want: ['lt advisory: line 8']
- name: no MIME-Version
  userData: &unversioned "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\n\n#!/bin/sh\n--B--\n"
  want: ['lt mandatory: no MIME-Version']
- {name: no MIME-Version where EKS merges, group: AL2_x86_64, userData: *unversioned}
- {name: nodeadm needs no MIME-Version or final dashes, userData: "Content-Type: multipart/mixed; boundary=B\r\n\r\n--B\r\nContent-Type: application/node.eks.aws; charset=utf-8\r\n\r\n@CLUSTER@\r\n--B\r\n"}
- name: what cloud-init forgives
  userData: &sloppy "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=//\n\n--//\nContent-Type: text/x-shellscript\n#!/bin/sh\necho a\n"
- {name: the same on AL2023, group: AL2023_x86_64_STANDARD, userData: *sloppy, want: ['lt mandatory: Content-Type header is malformed', 'lt mandatory: line 6: no blank line', 'lt mandatory: closing boundary is missing']}
- name: no blank line after the top headers
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n--B--\n"
  want: ['lt mandatory: line 3: no blank line']
- name: a NodeConfig read as headers
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n@CLUSTER@\n\n--B--\n"
  want: ['lt mandatory: read as headers']
- name: junk after the closing boundary
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: application/node.eks.aws\n\n@CLUSTER@\n--B--\\\n"
  want: ['lt mandatory: text follows the closing boundary']
- name: part types
  userData: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary=B

    --B
    Content-Type: text/x-shell-script

    #!/bin/sh
    --B
    Content-Type: text/cloud-config

    @CLUSTER@
    --B
    Content-Type: application/json

    {}
    --B
    Content-Type: text/plain

    #cloud-config
    runcmd: a
    --B--
  want: ['lt mandatory: did you mean text/x-shellscript?', 'lt mandatory: holds a NodeConfig', 'lt advisory: application/json', 'lt mandatory: part 4']
- name: nested parts, folded headers and parts typed by their marker
  userData: "From nobody Mon\nContent-Type: multipart/mixed;\n boundary=\"A\"\nMIME-Version: 1.0\n\npreamble\n--A\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#!/bin/sh\n--B\nContent-Type: text/x-shellscript\n\n#cloud-config\npackages: [a]\n--B--\n--A--\nepilogue"
- name: MIME nested past the limit
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=a\n\n--a\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: multipart/mixed; boundary=c\n\n--c\nContent-Type: multipart/mixed; boundary=d\n\n--d\nContent-Type: multipart/mixed; boundary=e\n\n--e\nContent-Type: multipart/mixed; boundary=f\n\n--f\nContent-Type: multipart/mixed; boundary=g\n\n--g\nContent-Type: multipart/mixed; boundary=h\n\n--h\nContent-Type: multipart/mixed; boundary=i\n\n--i\n"
  want: ['lt advisory: more than 8 deep']
- {name: too many parts, userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n@600*--B\n\n@--B--", want: ['lt advisory: 500 MIME parts']}

- {name: TOML with a bare string, userData: "[settings]\nmotd = hello\n", want: ['lt mandatory: line 2: the settings are not valid TOML']}
- {name: TOML with a key twice, userData: "[settings]\nmotd = 'a'\nmotd = 'b'\n", want: ['lt mandatory: line 3']}
- {name: TOML outside settings, userData: "[kernel]\na = 1\n[settings.ecs]\ncluster = 'a'\n", want: ['lt advisory: not under `settings`']}
- {name: TOML nested past any use, userData: !gzip "[settings]\na = @500000*[@", want: ['lt mandatory: not valid TOML']}
- name: TOML inside MIME
  group: BOTTLEROCKET_x86_64
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\n\n[settings]\nmotd = 'a'\n--B--\n"
  want: ['lt mandatory: inside MIME']

- {name: an unclosed PowerShell tag, userData: "<powershell>\na\n<powershell>", want: ['lt mandatory: never closed']}
- {name: a PowerShell tag in capitals, userData: "<PowerShell>\na\n</PowerShell>", want: ['lt mandatory: lower case']}
- {name: an unclosed script tag, userData: "<script>\na\n", want: ['lt mandatory: never closed']}
- {name: Windows tags that work, userData: "<script>a</script>\n<powershell>\n'<script>' > a.html\n</powershell>\n<persist>true</persist>"}
- {name: EC2Launch YAML, userData: "version: 1.0\ntasks:\n  - task: executeScript\n"}
- {name: PowerShell with no tags, userData: "Install-WindowsFeature Web-Server\n", want: ['lt advisory: no <powershell> tags']}

- {name: nested subshells, userData: "#!/bin/bash\n((cd /tmp; ls) || true)\n"}
- {name: a space after a backslash, userData: "#!/bin/sh\ncurl a \\ \n  -o b\n", want: ['lt advisory: line 2: a space follows']}
- {name: escaped line breaks, userData: '#!/bin/bash\nyum update', want: ['lt mandatory: one line']}
- {name: a command with an open quote, userData: "#cloud-config\nruncmd:\n  - if a; then b\n  - fi\n  - echo it's\n", want: ['lt advisory: line 5: this command does not parse']}
- name: commands in two parts
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#cloud-config\nruncmd: [a]\n--B\n\n#cloud-config\nruncmd: [b]\n--B--"
  want: ['lt advisory: part 1 also sets "runcmd"']
- name: commands in two parts that merge
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n#cloud-config\nruncmd: [a]\n--B\nX-Merge-Type: list(append)+dict(recurse_array)\n\n#cloud-config\nruncmd: [b]\n--B--"
- name: a part that is not the base64 that it is declared
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\nContent-Transfer-Encoding: base64\n\n#!/bin/sh\n--B--"
  want: ['lt advisory: declared base64']
  unchecked: could not be decoded
- name: a quoted-printable part
  userData: "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/x-shellscript\nContent-Transfer-Encoding: quoted-printable\n\n#!/bin/sh\na=3D'b=\nc'\n--B--"
