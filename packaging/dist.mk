# The release tarball, the packages and the portable program. See docs/install.md.

release = slotcalc-$(version)
tarball = $(BUILD)/$(release).tar.gz
distributed = .ci .clang-format .clang-tidy ChangeLog LICENSE Makefile README.md docs examples \
	grammar include man packaging src tests
generated = resreq.tab.c resreq.tab.h resreq.lex.c

# glibc stays shared, since only then does it find users and groups in LDAP.
glibc_libs = -pthread -lpthread -lm -ldl -lrt
portable_libs = -Wl,-Bstatic $(filter-out $(glibc_libs),$(static_libs)) \
	-Wl,-Bdynamic,--as-needed,--gc-sections -pthread -lc -lm

.PHONY: dist distcheck deb rpm portable packagecheck

# A tarball's parser serves for as long as its grammar is unchanged, whatever the files' dates.
ifneq ($(shell sha256sum --check --status grammar/generated/sources.sha256 2>/dev/null && echo same),)
$(addprefix $(BUILD)/grammar/,$(generated)): $(BUILD)/grammar/%: grammar/generated/% | $(after_setup)
	@mkdir -p $(@D)
	$(say) COPY $<
	cp $< $@
endif

# The parser is made inside the copy, so that its #line directives name no path of this build.
dist: staged = $(BUILD)/dist/$(release)
dist: | $(after_setup)
	rm -rf $(BUILD)/dist
	mkdir -p $(staged)
	cp -RPp $(distributed) $(staged)
	$(MAKE) -C $(staged) BUILD=build $(addprefix build/grammar/,$(generated))
	cd $(staged) && rm -rf grammar/generated && mv build/grammar grammar/generated && rmdir build
	cd $(staged) && sha256sum grammar/*.[ly] >grammar/generated/sources.sha256
	sed 's/@VERSION@/$(version)/' packaging/slotcalc.spec.in >$(staged)/packaging/slotcalc.spec
	$(say) TAR $(tarball)
	tar -czf $(tarball) -C $(BUILD)/dist --sort=name --owner=0 --group=0 --numeric-owner \
		--mode=go-w,a+rX $(release)
	rm -rf $(BUILD)/dist

distcheck: dist
	MAKE="$(MAKE)" tests/install/tarball.sh $(tarball)

deb: all $(BUILD)/shared/slotcalc
	MAKE="$(MAKE)" packaging/make-deb $(BUILD) $(version)

# --nodeps: the compiler tells what is missing, also where rpm does not manage the system.
rpm: dist
	rm -rf $(BUILD)/rpm $(BUILD)/slotcalc-*.rpm
	env -u MAKEFLAGS -u MAKELEVEL -u BUILD rpmbuild -ta --nodeps \
		--define '_topdir $(abspath $(BUILD))/rpm' $(RPMFLAGS) $(tarball)
	mv $(BUILD)/rpm/RPMS/*/*.rpm $(BUILD)/rpm/SRPMS/*.rpm $(BUILD)
	rm -rf $(BUILD)/rpm

portable: $(BUILD)/portable/slotcalc
	@objdump -p $< | grep -o 'GLIBC_[0-9][0-9.]*' | sort -V | sed -n '$$s|.*_|$< needs glibc |p'

$(BUILD)/portable/slotcalc: $(call objects,$(program_sources)) $(internal_library)
	$(call link_program,static)
	ln -sf slotcalc $(@D)/esub.slotcalc

packagecheck: deb rpm portable
	tests/install/packages.sh $(BUILD)
