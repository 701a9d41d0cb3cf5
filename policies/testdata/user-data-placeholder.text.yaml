- name: text that is only shown to people
  userData: |
    #!/bin/bash
    usage() {
      echo -v '<volume-id>' | fold
    }
    echo "Control it with systemctl <COMMAND> shop" >&2
    cat <<EOF
    Log in with ssh <USER_NAME>
    EOF
- {name: text that is written to a file, userData: "#!/bin/bash\necho \"host=<DB_HOST>\" >>/etc/shop.conf\n", want: ['lt advisory: <DB_HOST>']}
- name: a dollar that is still escaped for Terraform
  userData: "#!/bin/bash\ncat >/a <<EOF\nurl=/el/$$releasever/\nEOF\necho \"$${HOME}\" /tmp/a.$$ /tmp/$$_b '$$literal'\n"
  want: ['lt advisory: line 3: "$$releasever" is still escaped', 'lt advisory: "$$HOME"']
- {name: a directive of Terraform's, userData: "#!/bin/bash\n%{ if debug }\nset -x\n%{ endif }\n", want: ['lt advisory: if debug', 'lt advisory: endif']}
