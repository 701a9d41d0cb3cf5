- name: a password is written into the script
  userData: |
    #!/bin/bash
    export DB_PASSWORD=example-Pa55word
  want: ['lt advisory: line 2: it holds a password or token']
- name: a key pair is one finding
  userData: !secret "#!/bin/sh\naws configure set aws_access_key_id AKIA@16*Q@\naws configure set aws_secret_access_key @20*aB@\n"
  want: ['lt mandatory: line 3: it holds an AWS secret access key']
- name: known forms
  userData: |
    #!/bin/sh
    git clone https://ghp_@18*a1@@1*g@it.example/a
    # old: glpat-@10*a1@
    echo AKIA@16*Q@
    echo "-----BEGIN OPENSSH PRIVATE @1*K@EY-----
    @20*b3Bl@"
  want: ['lt mandatory: GitHub token', 'lt mandatory: GitLab token', 'lt advisory: access key id', 'lt mandatory: private key']
- name: guesses
  userData: "#!/bin/sh\npsql postgres://app:hunter22@db/shop\necho 'root:Sup3rS3cret' | chpasswd\n"
  want: ['lt advisory: password in a URL', 'lt advisory: line 3: it holds a password']
- name: under base64
  userData: "#cloud-config\nwrite_files:\n  - {path: /a, encoding: b64, content: cGFzc3dvcmQ9aHVudGVyMjJodW50ZXIK}\n"
  want: ['lt advisory: under base64']
- name: no credential
  userData: |
    #!/bin/sh
    TOKEN=$(curl -H "X-aws-ec2-metadata-token-ttl-seconds: 21600" "$URL")
    curl -H "X-aws-ec2-metadata-token: $TOKEN" -H "Authorization: Bearer ${TOKEN}" "https://user:$PASS@example.com"
    PASSWORD_FILE=/run/a1 SECRET=shop/db1 token=required DB_SECRET=arn:aws:secretsmanager:a:1:secret:b
    grep -q -- '-----BEGIN RSA PRIVATE KEY-----' a
    # password: example123
    echo AKIAIOSFODNN7EXAMPLE ssh://git@example.com:22/a
- name: passwords as arguments, and of letters alone
  userData: "#!/bin/sh\ndocker login -u a -p hunter22 r.example\nADMIN_PASSWORD=CorrectHorseBattery\ndocker login --password-stdin -u a1b2c3d4\n"
  want: ['lt advisory: line 2', 'lt advisory: line 3']
- {name: a password from a cmdlet, userData: "<powershell>\n$dbPassword = Get-SECSecretValue -SecretId db\n</powershell>"}
